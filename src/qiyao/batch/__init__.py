"""From paths to contracts: finding files, and reading them so that a bad one costs only itself."""

"""From the network's spans to fields: mend each span, give each detail its party, and choose among the mentions."""

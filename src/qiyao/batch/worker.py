"""A worker process. It reads pickled jobs from its parent on standard input, and answers on standard output.

For each job it sends None whenever it makes progress, then the result or an error.
"""

import os
import pickle

from qiyao.errors import QiyaoError


def serve() -> None:
    with os.fdopen(0, "rb") as jobs, os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # whatever a library prints stays out of the answers

        def send(message: object = None) -> None:
            pickle.dump(message, answers)
            answers.flush()

        while jobs.peek(1):
            job, model = pickle.load(jobs)
            try:
                send(job.run(model, send))
            except QiyaoError as error:
                send(error)
            except ImportError as error:
                send(QiyaoError(f"qiyao 所需的程序库无法载入（{error}）。这与文件无关，请重新安装 qiyao"))


if __name__ == "__main__":
    serve()

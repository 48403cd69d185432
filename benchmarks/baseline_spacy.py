"""spaCy's default entity recogniser over characters, once for elements and once for clauses."""

import spacy
from spacy.tokens import Doc, Span
from spacy.training import Example

VISIBLE = str.maketrans("\n\t \x1f", "¶→·§")  # so that the layout is there to learn from


def to_doc(nlp, text):
    return Doc(nlp.vocab, list(text.translate(VISIBLE)), [False] * len(text))


def to_example(nlp, text, spans):
    reference = to_doc(nlp, text)
    reference.set_ents([Span(reference, *span) for span in spans])
    return Example(to_doc(nlp, text), reference)


def train(labels, batches, folder):
    spacy.util.fix_random_seed(0)
    pipelines = {task: spacy.blank("zh") for task in labels}
    for task, nlp in pipelines.items():
        recogniser = nlp.add_pipe("ner")
        for label in labels[task]:
            recogniser.add_label(label)
    optimisers = {task: nlp.initialize() for task, nlp in pipelines.items()}
    for batch, spent in batches(8):
        for task, nlp in pipelines.items():
            optimisers[task].learn_rate = 0.001 * min(1, 2 * (1 - spent))
            nlp.update([to_example(nlp, text, spans[task]) for text, spans in batch], drop=0.1, sgd=optimisers[task])
    for task, nlp in pipelines.items():
        nlp.to_disk(folder / task)


def load(folder):
    pipelines = [spacy.load(task) for task in sorted(folder.iterdir())]
    return lambda text: [(e.start, e.end, e.label_) for nlp in pipelines for e in nlp(to_doc(nlp, text)).ents]

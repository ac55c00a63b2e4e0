"""Cited answers from a library, or an honest refusal. No Django.

Adding a document:

    document = passages.read_markdown(name, text)      # or passages.Document(name, title, date, (Section(...), ...))
    for passage in passages.split_passages(document):
        blob = passages.to_blob(embedder.embed(passage.embedded))

Answering:

    index = retrieval.Index(all_passages, [passages.from_blob(blob) for blob in blobs])
    answer = answering.find_answer(question, index, embedder, emergency_instruction="...")   # CPU
    answer = await writing.write_answer(answer, model)    # optional; keeps the extractive answer on any fault
    answer.as_json()

The embedder and any vector may be None. `find_answer` raises `answering.BadQuestion` for an empty or
overlong question. `answers.Answer` holds the claims and their citations; `refusal.refuse` makes one with none.

On their own: `classifier.classify(question, embedder)`, `emergency.emergency_in_progress(question)`,
`verifier.verify(claim, quote, source)` and `groundedness.score(claims, relevance)`.
"""

"""Reports that are planned, checked and cited. No Django.

    work = Work(charter.frame(request, directory, now, zone))
    while work.stage is not Stage.DONE:
        work = process.advance(work, records, model)    # one stage; store `dump(work)` after each
    composition.as_json(work)

`records` is the port in records.py. `model` may be None.
"""

"""`start --update`: a three-way merge of a learner's copy with the current notebook."""

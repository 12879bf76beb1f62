# A problem set's answers read its notebook's variables, so --doctest-modules cannot import them.
collect_ignore = ["answers"]

"""The exercise checker, and a definitions file for each lesson and each problem set.

This package must also run on Pyodide, which is Python 3.14 with NumPy alone. It therefore uses no
`lazy` import, and imports only NumPy and the standard library at module level.
"""

"""Stands in for pylint, which the question's template runs, and finds no fault.

Delete this file to have the style checked by a pylint that the server has.
"""

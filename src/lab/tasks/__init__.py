"""The tasks of web mining, a module for each.

A task holds data with its right answers, and knows how to run and score a method on it. Users
import these from `lab.evaluate.tasks`, beside the two that suit any table.
"""

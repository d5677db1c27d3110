"""The toolkit: the methods at work on users' files.

A job is one command, such as `lab extract`. It lives in the module of that name, beside the Python
function of that name. The crawler is in `crawling`. The readers of files are in `inputs`.
"""

#!/bin/sh
python=$(command -v python{python} || command -v python3)
if [ -n "$python" ]; then
  "$python" "$(dirname "$0")/start.py" "$@" && exit 0
else
  echo "Python {python} was not found. See README.txt."
fi
# A window that a double-click opened would close before anyone could read it.
if [ -t 0 ]; then
  echo "Press Enter to close."
  read -r _
fi
exit 1

@echo off
setlocal
set "LAB_PYTHON=py -{python}"
%LAB_PYTHON% -c "" >nul 2>nul || set "LAB_PYTHON=python"
%LAB_PYTHON% -c "" >nul 2>nul || goto missing
%LAB_PYTHON% "%~dp0start.py" %* || goto failed
exit /b 0

:missing
echo Python {python} was not found. See README.txt.
start "" "%~dp0README.txt"

:failed
pause
exit /b 1

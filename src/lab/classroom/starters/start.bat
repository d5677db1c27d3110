@echo off
setlocal
cls
if not exist "%~dp0start.py" goto packed
set "LAB_PYTHON="
call :try py -{python}
call :try python
call :try "%LocalAppData%\Programs\Python\Python{digits}\python.exe"
call :try "%ProgramFiles%\Python{digits}\python.exe"
if not defined LAB_PYTHON goto missing
%LAB_PYTHON% "%~dp0start.py" %* || goto failed
exit /b 0

:try
if defined LAB_PYTHON exit /b 0
%* -c "import sys; sys.exit(not sys.version.startswith('{python}.'))" >nul 2>nul && set LAB_PYTHON=%*
exit /b 0

:packed
echo Unpack the whole archive first, then double-click start.bat in its folder.
goto failed

:missing
echo Python {python} was not found. See README.txt.
start "" "%~dp0README.txt"

:failed
pause
exit /b 1

@echo off
rem Installs Affray into .venv, unless it is there and pyproject.toml is unchanged. `setup dev` adds the test tools.
setlocal
cd /d "%~dp0.."
set "wanted=."
if "%~1"=="dev" set "wanted=.[dev]"
if not exist ".venv\installed-%~1" goto install
.venv\Scripts\python.exe -S -c "import filecmp, sys; sys.exit(not filecmp.cmp(*sys.argv[1:]))" pyproject.toml ".venv\installed-%~1"
if not errorlevel 1 exit /b 0
:install
if not exist .venv\Scripts\pip.exe py -3 -m venv .venv 2>nul
if not exist .venv\Scripts\pip.exe python -m venv .venv
if not exist .venv\Scripts\pip.exe goto no_python
echo Installing Affray into .venv, once... 1>&2
.venv\Scripts\python.exe -m pip install --quiet --disable-pip-version-check --editable "%wanted%" 1>&2
if errorlevel 1 exit /b 1
copy /y pyproject.toml ".venv\installed-%~1" >nul
exit /b 0
:no_python
echo Affray needs Python 3.11 or newer. Install it, and try again. 1>&2
exit /b 1

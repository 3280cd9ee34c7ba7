@echo off
rem Sets up and runs the tests that apply on Windows. Arguments go to pytest.
setlocal
call "%~dp0setup.cmd" dev
if errorlevel 1 exit /b 1
cd /d "%~dp0.."
set PYTHONUTF8=1
.venv\Scripts\python.exe -m pytest --numprocesses auto --dist worksteal %*

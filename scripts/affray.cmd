@echo off
rem The `affray` command, straight from a checkout.
setlocal
call "%~dp0setup.cmd"
if errorlevel 1 exit /b 1
set "AFFRAY_COMMAND=%~0"
"%~dp0..\.venv\Scripts\python.exe" -P -m affray %*

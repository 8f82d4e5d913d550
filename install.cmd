@echo off
rem Installs Intercoder for this user and starts it. On Windows, double-click this file.
rem It needs no Python and no administrator: uv (docs.astral.sh/uv) fetches a Python of its own.
setlocal
set "PATH=%PATH%;%USERPROFILE%\.local\bin"
if not defined UV_PYTHON set "UV_PYTHON=3.12"
uv --version >nul 2>&1 && goto install
echo Installing uv, which manages Python, from astral.sh.
powershell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/install.ps1 | iex" || goto failed
:install
uv tool install --reinstall-package intercoder "%~dp0." || goto failed
uv tool update-shell >nul 2>&1
echo Intercoder is installed. Next time, start it by typing intercoder in a new terminal.
for /f "delims=" %%f in ('uv tool dir --bin') do set "BIN=%%f"
"%BIN%\intercoder.exe" %* || goto failed
exit /b 0
:failed
echo Intercoder stopped with the error above.
pause
exit /b 1

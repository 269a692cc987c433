# Installs Backlot @VERSION@ on Windows, into BACKLOT_INSTALL_DIR or else %LOCALAPPDATA%\Programs\Backlot, which it adds
# to the user's PATH. BACKLOT_DOWNLOADS is the address of a copy of the release's files.

# All of it is a block, so that it leaves no setting in the shell that runs it.
& {
  $ErrorActionPreference = 'Stop'
  $ProgressPreference = 'SilentlyContinue'
  $from = $env:BACKLOT_DOWNLOADS
  if (-not $from) { $from = 'https://github.com/@REPOSITORY@/releases/download/v@VERSION@' }
  $folder = $env:BACKLOT_INSTALL_DIR
  if (-not $folder) { $folder = Join-Path $env:LOCALAPPDATA 'Programs\Backlot' }
  # Windows on Arm runs this one too.
  $name = 'backlot-@VERSION@-win32-x86_64'
  $binary = Join-Path $folder 'backlot.exe'

  $scratch = New-Item -ItemType Directory (Join-Path ([IO.Path]::GetTempPath()) ([Guid]::NewGuid()))
  Push-Location -LiteralPath $scratch.FullName
  try {
    foreach ($file in 'SHA256SUMS', "$name.tar.gz") { Invoke-WebRequest -UseBasicParsing "$from/$file" -OutFile $file }
    $found = (Get-FileHash "$name.tar.gz" -Algorithm SHA256).Hash
    if ((Get-Content SHA256SUMS) -notcontains "$found  $name.tar.gz") {
      throw "$name.tar.gz does not match its checksum. Nothing was installed."
    }
    tar -xzf "$name.tar.gz"
    if ($LASTEXITCODE) { throw "$name.tar.gz could not be unpacked. Nothing was installed." }
  } catch {
    Pop-Location
    Remove-Item -Recurse -Force -LiteralPath $scratch.FullName
    throw
  }
  Pop-Location

  try {
    New-Item -ItemType Directory -Force $folder | Out-Null
    # A running Backlot cannot be written over or removed, but it can be renamed.
    if (Test-Path -LiteralPath $binary) { Move-Item -LiteralPath $binary "$binary.$([Guid]::NewGuid()).old" }
    Move-Item -LiteralPath (Join-Path $scratch.FullName "$name/backlot.exe") $binary
    Get-ChildItem -LiteralPath $folder -Filter 'backlot.exe.*.old' | Remove-Item -ErrorAction SilentlyContinue
  } finally {
    Remove-Item -Recurse -Force -LiteralPath $scratch.FullName
  }

  $path = [Environment]::GetEnvironmentVariable('Path', 'User')
  if (-not $env:BACKLOT_INSTALL_DIR -and ($path -split ';') -notcontains $folder) {
    [Environment]::SetEnvironmentVariable('Path', "$path;$folder".TrimStart(';'), 'User')
  }
  "Installed $binary. Next, in a new terminal, run: backlot doctor"
}

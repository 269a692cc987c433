# shellcheck shell=sh
# `install DEBIAN HOMEBREW` installs packages where that needs no password, and otherwise prints the command and fails.
install() {
  if command -v apt-get >/dev/null; then
    command="apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $1"
    echo "Installing $1" >&2
    if [ "$(id -u)" = 0 ]; then sh -c "$command" >/dev/null; return; fi
    if sudo -n true 2>/dev/null; then sudo sh -c "$command" >/dev/null; return; fi
    echo "That needs your password. Run this, and then try again: sudo apt-get install $1" >&2
  elif command -v brew >/dev/null; then
    echo "Run this, and then try again: brew install $2" >&2
  else
    echo "Install these with your package manager, and then try again: $1" >&2
  fi
  return 1
}

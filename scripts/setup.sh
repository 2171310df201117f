# shellcheck shell=bash
# What the scripts share: they install what is missing on Debian and Ubuntu, and elsewhere name it.

repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)

fail() {
  echo "$*" >&2
  exit 1
}

have() {
  command -v "$1" >/dev/null
}

as_root() {
  if [[ $EUID == 0 ]]; then
    "$@"
  elif have sudo; then
    sudo "$@"
  else
    fail "There is no sudo. Run this as root, and try again: $*"
  fi
}

# Installs those of the given Debian packages that are missing.
need_packages() {
  local package missing=()
  have apt-get || fail "Install what Debian calls: $*. Then try again."
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=600 "${missing[@]}" >&2
}

# Takes words such as cc=gcc, and installs the package of each program that is missing.
need_programs() {
  local pair packages=()
  for pair in "$@"; do
    have "${pair%=*}" || packages+=("${pair#*=}")
  done
  ((${#packages[@]} == 0)) || need_packages "${packages[@]}"
}

need_coq() {
  [[ -n ${COQBIN-} ]] || have coqc || have rocq || need_packages coq libcoq-stdlib
}

# Takes a program, and the oldest version of it that will do.
have_version() {
  [[ $("$1" --version 2>/dev/null) =~ [0-9][0-9.]* ]] && printf '%s\n' "$2" "${BASH_REMATCH[0]}" | sort -C -V
}

# A Rust of our own goes under .tools, so that the user's toolchains and shell profile stay as they are.
need_rust() {
  local oldest tools=$repository/.tools
  oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$repository/Cargo.toml")
  have cc || need_packages gcc libc6-dev
  PATH=$PATH:$HOME/.cargo/bin
  have_version cargo "$oldest" && return
  export RUSTUP_HOME=$tools/rustup CARGO_HOME=$tools/cargo PATH=$tools/cargo/bin:$PATH
  hash -r
  have_version cargo "$oldest" && return
  have apt-get || fail "Install Rust $oldest or later (https://rustup.rs), and try again."
  need_packages ca-certificates curl
  curl --proto =https -fsS https://sh.rustup.rs |
    RUSTUP_INIT_SKIP_PATH_CHECK=yes sh -s -- -y --no-modify-path --profile minimal -c clippy -c rustfmt >&2
  hash -r
}

need_micromamba() {
  local platform folder=$repository/.tools/micromamba/bin
  PATH=$PATH:$folder
  have micromamba && return
  case $(uname -sm) in
    "Linux x86_64") platform=linux-64 ;;
    "Linux aarch64") platform=linux-aarch64 ;;
    *) fail "Install micromamba, and try again." ;;
  esac
  need_packages ca-certificates curl
  curl --proto =https -fsSL --create-dirs -o "$folder/download" \
    "https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$platform"
  chmod +x "$folder/download"
  mv "$folder/download" "$folder/micromamba"
}

# Takes a word such as actionlint or nodejs=26, and installs that package in .tools/actionlint or .tools/nodejs-26.
fetch_from_conda_forge() {
  local folder=$repository/.tools/${1/=/-}
  [[ ! -d $folder/bin ]] || return 0
  need_micromamba
  micromamba create -q -y -p "$folder" --override-channels -c conda-forge "$1"
}

# Also puts the package's programs first on the PATH.
need_from_conda_forge() {
  fetch_from_conda_forge "$1"
  PATH=$repository/.tools/${1/=/-}/bin:$PATH
}

# shellcheck shell=bash
# What the scripts share. Everything here prints on stderr, which leaves stdout to the results.
set -euo pipefail

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
build=${HARNESS_BUILD:-$root/build}
log=

say() {
  echo "${0##*/}: $*" >&2
}

# logged COMMAND... sends its output to the file $log if that is set, and otherwise to stderr.
logged() {
  if [[ -n $log ]]; then "$@" >>"$log" 2>&1; else "$@" >&2; fi
}

# Those that others stand in for count too: gnuplot-qt provides gnuplot-nox, and conflicts with it.
installed_packages() {
  dpkg-query --show --showformat='${db:Status-Status} ${Package} ${Provides}\n' 2>/dev/null |
    sed -n 's/^installed //p' | tr -s ', ' '\n'
}

# missing_packages PURPOSE... prints those of packages.txt, for these purposes, that are not here.
missing_packages() {
  awk -v wanted=" $* " '!/^#/ && index(wanted, " " $1 " ") { print $2 }' \
    "$root/scripts/packages.txt" | sort -u | comm -23 - <(installed_packages | sort -u)
}

can_install() {
  [[ -z ${HARNESS_NO_INSTALL:-} ]] && command -v apt-get >/dev/null &&
    { ((EUID == 0)) || command -v sudo >/dev/null; }
}

apt_install() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet --option DPkg::Lock::Timeout=300)
  if ((EUID == 0)); then
    say "installing with apt: $*"
  else
    say "installing with apt, through sudo: $*"
    sudo true || return 0
    apt=(sudo "${apt[@]}")
  fi
  # One unreachable source fails the update, though the packages may well come from another.
  logged "${apt[@]}" update || true
  apt+=(install --yes --no-install-recommends --no-remove)
  # Nor should one package that cannot be had keep out the rest.
  logged "${apt[@]}" "$@" || printf '%s\n' "$@" | logged xargs -n 1 "${apt[@]}" || true
}

# install_packages PURPOSE... installs those that are missing. Where it cannot, it names them and
# returns, since they may be optional or have come from elsewhere; CMake has the last word.
install_packages() {
  local missing
  mapfile -t missing < <(missing_packages "$@")
  if ((${#missing[@]})) && can_install; then
    apt_install "${missing[@]}" >&2
    mapfile -t missing < <(missing_packages "$@")
  fi
  if ((${#missing[@]})); then
    say "going on without these Debian packages; docs/install.md says which matter: ${missing[*]}"
  fi
}

# configure [CMAKE_OPTION]... Options that an earlier call or a plain `cmake` set are kept.
configure() {
  # CMake reads this for a new build folder only.
  if command -v ninja >/dev/null; then
    export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
  fi
  logged cmake -S "$root" -B "$build" "$@"
}

compile() {
  logged cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}

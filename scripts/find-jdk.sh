# Sourced by ./footfall and ./build. Sets JAVA_HOME to a JDK of version 25 or later, or exits.

is_jdk_25() {
  [ -x "$1/bin/javac" ] && [ -r "$1/release" ] || return 1
  while IFS='=".-' read -r key _ major _; do
    if [ "$key" = JAVA_VERSION ]; then
      [ "$major" -ge 25 ] 2>/dev/null
      return
    fi
  done <"$1/release"
  return 1
}

find_jdk() {
  if [ -n "${FOOTFALL_JDK:-}" ]; then
    is_jdk_25 "$FOOTFALL_JDK" && export JAVA_HOME="$FOOTFALL_JDK" && return
    echo "footfall: FOOTFALL_JDK is $FOOTFALL_JDK, which is not a JDK 25." >&2
  else
    for candidate in "${JAVA_HOME:-}" /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
      "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* \
      /Library/Java/JavaVirtualMachines/*/Contents/Home; do
      is_jdk_25 "$candidate" && export JAVA_HOME="$candidate" && return
    done
    if javac=$(command -v javac) && javac=$(readlink -f "$javac"); then
      is_jdk_25 "${javac%/bin/javac}" && export JAVA_HOME="${javac%/bin/javac}" && return
    fi
    echo "footfall: no JDK 25 was found." >&2
  fi
  echo "Install one (your distribution's openjdk-25-jdk, 'sdk install java 25-tem', or https://adoptium.net)." >&2
  echo "If it is somewhere unusual, set JAVA_HOME or FOOTFALL_JDK to it." >&2
  exit 1
}

find_jdk

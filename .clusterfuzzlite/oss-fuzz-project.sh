#!/bin/bash
# Writes the project folder that OSS-Fuzz keeps in its own repository. Its image clones ours.
set -euo pipefail
here=$(dirname "$0")
if [ $# != 3 ] || [[ ! $1 =~ ^https://[[:alnum:]._/~-]+$ ]] || [[ ! $2 =~ ^[[:alnum:]._+-]+@[[:alnum:].-]+$ ]]; then
  echo "usage: $0 HTTPS_REPOSITORY_URL CONTACT_EMAIL FOLDER" >&2
  exit 2
fi

mkdir -p "$3"
cp "$here/build.sh" "$3/"
sed -e "s|^COPY \. |RUN git clone --depth 1 $1 |" -e 's|^COPY \.clusterfuzzlite/|COPY |' "$here/Dockerfile" >"$3/Dockerfile"
{
  printf 'homepage: "%s"\nmain_repo: "%s"\nprimary_contact: "%s"\n' "$1" "$1" "$2"
  cat "$here/project.yaml"
} >"$3/project.yaml"

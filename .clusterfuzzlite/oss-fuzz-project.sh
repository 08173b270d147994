#!/bin/bash
# Writes the project folder that OSS-Fuzz keeps in its own repository. Its image clones ours.
set -euo pipefail
here=$(dirname "$0")
if [ $# != 3 ] || [[ ! $1 =~ ^https://[[:alnum:]._/~-]+$ ]] || [[ ! $2 =~ ^[[:alnum:]._+-]+@[[:alnum:].-]+$ ]]; then
  echo "usage: $0 HTTPS_REPOSITORY_URL CONTACT_EMAIL FOLDER" >&2
  exit 2
fi

mkdir -p "$3"
# OSS-Fuzz wants its own licence at the head of a project's files.
licence() {
  cat <<END
# Copyright $(date +%Y) Google LLC
#
# Licensed under the Apache License, Version 2.0 (the "License");
# you may not use this file except in compliance with the License.
# You may obtain a copy of the License at
#
#      http://www.apache.org/licenses/LICENSE-2.0
#
# Unless required by applicable law or agreed to in writing, software
# distributed under the License is distributed on an "AS IS" BASIS,
# WITHOUT WARRANTIES OR CONDITIONS OF ANY KIND, either express or implied.
# See the License for the specific language governing permissions and
# limitations under the License.
END
}
{ head -n 1 "$here/build.sh"; licence; tail -n +2 "$here/build.sh"; } >"$3/build.sh"
chmod +x "$3/build.sh"
licence >"$3/Dockerfile"
sed -e "s|^COPY \. |RUN git clone --depth 1 $1 |" -e 's|^COPY \.clusterfuzzlite/|COPY |' "$here/Dockerfile" >>"$3/Dockerfile"
{
  printf 'homepage: "%s"\nmain_repo: "%s"\nprimary_contact: "%s"\n' "$1" "$1" "$2"
  cat "$here/project.yaml"
} >"$3/project.yaml"

FROM gcr.io/oss-fuzz-base/base-builder-rust
COPY . $SRC/basediff
WORKDIR $SRC/basediff
COPY .clusterfuzzlite/build.sh $SRC/

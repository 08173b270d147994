FROM gcr.io/oss-fuzz-base/base-builder-rust
# The image pins a nightly that is older than our `rust-version`. Its build script copies the library's source.
ENV RUSTUP_TOOLCHAIN=1.95.0 RUSTC_BOOTSTRAP=1
RUN rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component rust-src
COPY . $SRC/basediff
WORKDIR $SRC/basediff
COPY .clusterfuzzlite/build.sh $SRC/

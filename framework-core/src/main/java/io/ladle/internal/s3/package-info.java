/** Makes {@code s3:} and {@code s3a:} paths work with no setup, on Hadoop's S3A. */
@NullMarked
package io.ladle.internal.s3;

import org.jspecify.annotations.NullMarked;

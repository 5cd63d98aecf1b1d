/**
 * Where a job runs: how it is set up for Hadoop's local runner or for a cluster, and what is
 * shipped.
 */
@NullMarked
package io.ladle.internal.runner;

import org.jspecify.annotations.NullMarked;

/**
 * A fleet's recordings on Spark.
 *
 * <p>{@link dev.footfall.spark.MergeJob} and {@link dev.footfall.spark.StacksJob} are for {@code
 * spark-submit}. Both are calls of {@link dev.footfall.spark.FleetReader}, which a program or
 * {@code spark-shell} may use with its own session.
 */
@NullMarked
package dev.footfall.spark;

import org.jspecify.annotations.NullMarked;

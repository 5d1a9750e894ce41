package dev.footfall.spark;

import java.io.Serializable;
import org.apache.spark.SparkContext;

/**
 * What the tasks of one call have to tell the driver.
 *
 * @param refusals mistakes in the call itself, which no retry would mend
 */
record Remarks(Findings refusals, Findings skipped, Findings duplicates, Findings warnings)
    implements Serializable {
  private static final int MAX_SKIPPED = 10_000;
  private static final int MAX_OTHERS = 20;

  static Remarks registeredWith(SparkContext spark) {
    return new Remarks(
        register(spark, MAX_OTHERS, "inputs are missing"),
        register(spark, MAX_SKIPPED, "files are of no use; the executors' logs name them all"),
        register(spark, MAX_OTHERS, "files are duplicates"),
        register(spark, MAX_OTHERS, "warnings; the executors' logs have them all"));
  }

  private static Findings register(SparkContext spark, int limit, String what) {
    Findings findings = new Findings(limit, "more than these " + limit + " " + what);
    spark.register(findings);
    return findings;
  }
}

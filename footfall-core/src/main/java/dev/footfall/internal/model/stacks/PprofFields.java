package dev.footfall.internal.model.stacks;

/** The numbers of the top-level fields of pprof's {@code Profile} message. */
public final class PprofFields {
  public static final int SAMPLE_TYPE = 1;
  public static final int SAMPLE = 2;
  public static final int MAPPING = 3;
  public static final int LOCATION = 4;
  public static final int FUNCTION = 5;
  public static final int STRING_TABLE = 6;
  public static final int TIME_NANOS = 9;
  public static final int DURATION_NANOS = 10;
  public static final int PERIOD_TYPE = 11;
  public static final int PERIOD = 12;
  public static final int COMMENT = 13;
  public static final int DEFAULT_SAMPLE_TYPE = 14;
  public static final int LAST = 15;

  private PprofFields() {}
}

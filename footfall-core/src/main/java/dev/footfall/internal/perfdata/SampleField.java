package dev.footfall.internal.perfdata;

import java.util.ArrayList;
import java.util.List;

/** The bits of an event's {@code sample_type}: which fields its samples have. */
public final class SampleField {
  public static final long IP = 1L;
  public static final long TID = 1L << 1;
  public static final long TIME = 1L << 2;
  public static final long ADDR = 1L << 3;
  public static final long READ = 1L << 4;
  public static final long CALLCHAIN = 1L << 5;
  public static final long ID = 1L << 6;
  public static final long CPU = 1L << 7;
  public static final long PERIOD = 1L << 8;
  public static final long STREAM_ID = 1L << 9;
  public static final long RAW = 1L << 10;
  public static final long BRANCH_STACK = 1L << 11;
  public static final long REGS_USER = 1L << 12;
  public static final long STACK_USER = 1L << 13;
  public static final long WEIGHT = 1L << 14;
  public static final long DATA_SRC = 1L << 15;
  public static final long IDENTIFIER = 1L << 16;
  public static final long TRANSACTION = 1L << 17;
  public static final long REGS_INTR = 1L << 18;
  public static final long PHYS_ADDR = 1L << 19;
  public static final long AUX = 1L << 20;
  public static final long CGROUP = 1L << 21;
  public static final long DATA_PAGE_SIZE = 1L << 22;
  public static final long CODE_PAGE_SIZE = 1L << 23;
  public static final long WEIGHT_STRUCT = 1L << 24;

  /** The fields that also end every other kernel record, if the event has {@code sample_id_all}. */
  public static final long SAMPLE_ID = TID | TIME | ID | STREAM_ID | CPU | IDENTIFIER;

  /** The fields of one word each that come before a sample's counters and call chain. */
  public static final long BEFORE_CHAIN = IP | ADDR | PERIOD | SAMPLE_ID;

  private static final String NAMES =
      "ip tid time addr read callchain id cpu period stream_id raw branch_stack regs_user"
          + " stack_user weight data_src identifier transaction regs_intr phys_addr aux cgroup"
          + " data_page_size code_page_size weight_struct";

  private SampleField() {}

  /** The names of the fields in a {@code sample_type}. */
  public static List<String> names(long sampleType) {
    String[] known = NAMES.split(" ", -1);
    List<String> names = new ArrayList<>();
    for (long rest = sampleType; rest != 0; rest &= rest - 1) {
      int bit = Long.numberOfTrailingZeros(rest);
      names.add(bit < known.length ? known[bit] : "bit" + bit);
    }
    return names;
  }
}

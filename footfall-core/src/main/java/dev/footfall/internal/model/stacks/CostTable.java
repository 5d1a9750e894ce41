package dev.footfall.internal.model.stacks;

import com.carrotsearch.hppc.LongIntHashMap;
import dev.footfall.SortKey;
import dev.footfall.internal.model.Cgroups;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.tables.Interner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A profile's weight by function, or by any other {@link SortKey}s. */
public final class CostTable {
  /**
   * One combination of the keys' values.
   *
   * @param self the weight of the stacks whose innermost frame it is
   * @param total the weight of the stacks that have it, once however often they do
   * @param samples how many samples make up {@code self}
   */
  public record Row(List<String> values, long self, long total, long samples) {}

  private static final class Sums {
    final int thread;
    final int frame;
    long self;
    long total;
    long samples;
    int lastStack = -1;

    Sums(int thread, int frame) {
      this.thread = thread;
      this.frame = frame;
    }
  }

  private final List<SortKey> keys;
  private final Interner<List<String>> threadValues = new Interner<>();
  private final Interner<List<String>> frameValues = new Interner<>();
  private final LongIntHashMap rowNumbers = new LongIntHashMap();
  private final List<Sums> sums = new ArrayList<>();

  private CostTable(List<SortKey> keys) {
    this.keys = keys;
  }

  /** The rows by self weight, then total weight, then value. */
  public static List<Row> of(StackProfile profile, List<SortKey> keys) {
    CostTable table = new CostTable(keys);
    int[][] frames = CallTree.label(profile.locations(), table::valuesOf, table.frameValues);
    int[] threads = new int[profile.threads().size()];
    Arrays.setAll(
        threads, i -> table.threadValues.intern(table.valuesOf(profile.threads().get(i))));
    for (int stack = 0; stack < profile.stackCount(); stack++) {
      table.add(profile, stack, threads[profile.thread(stack)], frames);
    }
    List<Row> rows = new ArrayList<>();
    table.sums.forEach(row -> rows.add(table.toRow(row)));
    rows.sort(CostTable::heaviestFirst);
    return rows;
  }

  private static int heaviestFirst(Row a, Row b) {
    int order = a.self != b.self ? Long.compare(b.self, a.self) : Long.compare(b.total, a.total);
    for (int i = 0; order == 0 && i < a.values.size(); i++) {
      order = a.values.get(i).compareTo(b.values.get(i));
    }
    return order;
  }

  private void add(StackProfile profile, int stack, int thread, int[][] frames) {
    Sums leaf = row(thread, frames[profile.location(stack, 0)][0]);
    leaf.self += profile.weight(stack);
    leaf.samples += profile.samples(stack);
    for (int level = 0; level < profile.depth(stack); level++) {
      for (int frame : frames[profile.location(stack, level)]) {
        Sums row = row(thread, frame);
        if (row.lastStack != stack) {
          row.lastStack = stack;
          row.total += profile.weight(stack);
        }
      }
    }
  }

  private Sums row(int thread, int frame) {
    long key = (long) thread << 32 | frame;
    int number = rowNumbers.getOrDefault(key, sums.size());
    if (number == sums.size()) {
      rowNumbers.put(key, number);
      sums.add(new Sums(thread, frame));
    }
    return sums.get(number);
  }

  private List<String> valuesOf(ThreadLabel thread) {
    List<String> values = new ArrayList<>(keys.size());
    for (SortKey key : keys) {
      values.add(isOfThread(key) ? valueOf(key, thread) : "");
    }
    return values;
  }

  private List<String> valuesOf(CodeFile file, Frame frame) {
    List<String> values = new ArrayList<>(keys.size());
    for (SortKey key : keys) {
      values.add(isOfThread(key) ? "" : valueOf(key, file, frame));
    }
    return values;
  }

  private Row toRow(Sums row) {
    List<String> ofThread = threadValues.values().get(row.thread);
    List<String> ofFrame = frameValues.values().get(row.frame);
    List<String> values = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      values.add((isOfThread(keys.get(i)) ? ofThread : ofFrame).get(i));
    }
    return new Row(List.copyOf(values), row.self, row.total, row.samples);
  }

  private static boolean isOfThread(SortKey key) {
    return key != SortKey.FILE && key != SortKey.FUNCTION && key != SortKey.LINE;
  }

  private static String valueOf(SortKey key, ThreadLabel thread) {
    if (key == SortKey.COMMAND || key == SortKey.THREAD) {
      return key == SortKey.COMMAND ? thread.command() : thread.tid() + ":" + thread.name();
    }
    if (thread.cgroup().isEmpty()) {
      return "[not recorded]";
    }
    String value =
        key == SortKey.CGROUP ? thread.cgroup() : Cgroups.shortContainerOf(thread.cgroup());
    return value.isEmpty() ? "[none]" : value;
  }

  private static String valueOf(SortKey key, CodeFile file, Frame frame) {
    if (key == SortKey.LINE) {
      String position = frame.shortPosition();
      return position == null ? frame.function() : position;
    }
    return key == SortKey.FILE ? file.shortName() : frame.function();
  }
}

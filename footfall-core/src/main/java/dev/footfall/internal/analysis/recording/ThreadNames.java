package dev.footfall.internal.analysis.recording;

import com.carrotsearch.hppc.IntObjectHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What each thread was called at each moment. Immutable. */
public final class ThreadNames {
  private static final class Name {
    final long from;
    @Nullable String text; // null while a forked thread has learnt none

    Name(long from, @Nullable String text) {
      this.from = from;
      this.text = text;
    }
  }

  private final IntObjectHashMap<List<Name>> histories = new IntObjectHashMap<>();

  private ThreadNames() {}

  /** A thread that is never named is {@code :TID}, as in perf. */
  public String at(int tid, long moment) {
    List<Name> history = histories.get(tid);
    String name = history == null ? null : history.get(indexAt(history, moment)).text;
    if (name != null) {
      return name;
    }
    return tid == 0 ? "swapper" : ":" + tid;
  }

  /** A thread's first name also stands for the time before it was recorded. */
  private static int indexAt(List<Name> history, long moment) {
    int low = 0;
    int high = history.size() - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (history.get(middle).from <= moment) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /** Collects forks and renamings in any order. */
  static final class Builder {
    /** A renaming, or with no name a fork. */
    private record Change(long moment, int tid, int parentTid, @Nullable String name) {}

    private final List<Change> changes = new ArrayList<>();

    void rename(long moment, int tid, String name) {
      changes.add(new Change(moment, tid, tid, name));
    }

    void fork(long moment, int parentTid, int tid) {
      changes.add(new Change(moment, tid, parentTid, null));
    }

    ThreadNames build() {
      ThreadNames names = new ThreadNames();
      names.apply(new Change(Long.MIN_VALUE, 0, 0, "swapper"));
      changes.sort(Comparator.comparingLong(Change::moment));
      changes.forEach(names::apply);
      return names;
    }
  }

  private void apply(Builder.Change change) {
    List<Name> source = histories.get(change.parentTid());
    if (change.name() != null && source != null && source.getLast().text == null) {
      source.getLast().text = change.name();
      return;
    }
    String inherited = source == null ? null : source.getLast().text;
    if (!histories.containsKey(change.tid())) {
      histories.put(change.tid(), new ArrayList<>(2));
    }
    histories
        .get(change.tid())
        .add(new Name(change.moment(), change.name() == null ? inherited : change.name()));
  }
}

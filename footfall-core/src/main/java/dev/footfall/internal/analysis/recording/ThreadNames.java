package dev.footfall.internal.analysis.recording;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.footfall.internal.model.GivenName;
import dev.footfall.internal.model.ThreadPools;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What each thread was called at each moment. Immutable. */
public final class ThreadNames {
  private static final class Name {
    final long from;
    @Nullable String text; // null while a forked thread has learnt none

    /** What its runtime calls it meanwhile. */
    @Nullable GivenName given;

    Name(long from, @Nullable String text) {
      this.from = from;
      this.text = text;
    }
  }

  private static final List<Name> NEVER_NAMED = List.of(new Name(Long.MIN_VALUE, null));

  private final IntObjectHashMap<List<Name>> histories = new IntObjectHashMap<>();

  private final Map<String, Set<String>> wholeNames = new HashMap<>();

  private ThreadNames() {}

  /** The names that runtimes gave, each with what the kernel called the same threads. */
  public Map<String, Set<String>> wholeNames() {
    return Collections.unmodifiableMap(wholeNames);
  }

  /** A thread's name during {@code [from, until)}, and its pool if a runtime has told that. */
  public record Spell(String name, @Nullable String pool, long from, long until) {}

  /** A thread that is never named is {@code :TID}, as in perf. */
  public Spell spellAt(int tid, long moment) {
    List<Name> history = histories.getOrDefault(tid, NEVER_NAMED);
    int index = indexAt(history, moment);
    Name found = history.get(index);
    String name = found.given != null ? found.given.name() : found.text;
    return new Spell(
        name != null ? name : tid == 0 ? "swapper" : ":" + tid,
        found.given == null ? null : found.given.pool(),
        index == 0 ? Long.MIN_VALUE : found.from,
        index + 1 < history.size() ? history.get(index + 1).from : Long.MAX_VALUE);
  }

  /** How many threads have only a name that may be this longer one, as the kernel cuts it. */
  public int countCutFrom(String longName) {
    int count = 0;
    for (var history : histories.values()) {
      Name last = history.value.getLast();
      String text = last.given == null ? last.text : null;
      if (text != null && longName.startsWith(text) && !longName.equals(text)) {
        count += ThreadPools.mayBeCut(text) ? 1 : 0;
      }
    }
    return count;
  }

  public String at(int tid, long moment) {
    return spellAt(tid, moment).name();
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
    /** A renaming by the kernel or by a runtime, or with neither name a fork. */
    private record Change(
        long moment, int tid, int parentTid, @Nullable String name, @Nullable GivenName given) {}

    private final List<Change> changes = new ArrayList<>();

    void rename(long moment, int tid, String name) {
      changes.add(new Change(moment, tid, tid, name, null));
    }

    void fork(long moment, int parentTid, int tid) {
      changes.add(new Change(moment, tid, parentTid, null, null));
    }

    /** Call it last: of two names for one moment, the later holds. */
    void give(GivenName name) {
      changes.add(new Change(name.moment(), name.tid(), name.tid(), null, name));
    }

    ThreadNames build() {
      ThreadNames names = new ThreadNames();
      names.apply(new Change(Long.MIN_VALUE, 0, 0, "swapper", null));
      changes.sort((a, b) -> Long.compare(a.moment, b.moment));
      changes.forEach(names::apply);
      names.listWholeNames();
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
    Name name = new Name(change.moment(), change.name() == null ? inherited : change.name());
    name.given = change.given();
    histories.get(change.tid()).add(name);
  }

  /** A new thread has its parent's name until it takes its own, and is not known by that. */
  private void listWholeNames() {
    for (var history : histories.values()) {
      List<Name> names = history.value;
      for (int i = 0; i < names.size(); i++) {
        GivenName given = names.get(i).given;
        String text = names.get(i).text;
        if (given != null) {
          Set<String> ofKernel = wholeNames.computeIfAbsent(given.name(), _ -> new HashSet<>());
          if (text != null && !isGivenAgain(names, i, given.name())) {
            ofKernel.add(text);
          }
        }
      }
    }
  }

  private static boolean isGivenAgain(List<Name> names, int index, String name) {
    GivenName next = index + 2 < names.size() ? names.get(index + 2).given : null;
    return next != null && next.name().equals(name);
  }
}

package dev.footfall.internal.analysis.merged;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.ObjectIntHashMap;
import com.carrotsearch.hppc.sorting.IndirectSort;
import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.naming.NamedPlace;
import dev.footfall.internal.bytes.ByteSink;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.branches.ContextCounts;
import dev.footfall.internal.symbols.FileIdentity;
import dev.footfall.internal.tables.Interner;
import dev.footfall.internal.tables.PairCounts;
import dev.footfall.internal.tables.StackTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lays a merge out with everything in ascending order, so that equal merges have equal bytes.
 * docs/formats.md has the layout.
 */
final class BodyWriter {
  /** A stack repeats at most this much of the one before, which bounds what a byte can cost. */
  static final int MOST_SHARED = 127;

  /** The numbers before those of the texts that have come already. */
  static final int NO_TEXT = 0;

  static final int NEW_TEXT = 1;
  static final int FIRST_TEXT = 2;

  static final int INLINED = 1;
  static final int INTERPRETED = 2;

  private final ByteSink out = new ByteSink();
  private final ObjectIntHashMap<String> texts = new ObjectIntHashMap<>();
  private final Interner<BuildKey> builds = new Interner<>();
  private final Interner<Place> places = new Interner<>();

  private BodyWriter() {}

  static ByteSink write(Merge merge) {
    BodyWriter writer = new BodyWriter();
    List<Part> parts = merge.parts();
    writer.constant(merge.grain());
    writer.list(parts, writer::ids);
    writer.dictionary(parts);
    parts.forEach(writer::part);
    if (writer.out.size() > MergeFile.LARGEST_BODY) {
      throw new FootfallException(
          "the merged counts take more than 1 GB; merge each service or each day on its own");
    }
    return writer.out;
  }

  private void ids(Part part) {
    long[] ids = part.ids.toArray();
    Arrays.sort(ids);
    out.uleb128(ids.length);
    for (long id : ids) {
      out.u64(id);
    }
  }

  private void dictionary(List<Part> parts) {
    SortedSet<BuildKey> allBuilds = new TreeSet<>();
    Set<Place> distinct = new HashSet<>();
    for (Part part : parts) {
      allBuilds.addAll(part.builds.keySet());
      distinct.addAll(part.places.values());
    }
    allBuilds.forEach(builds::intern);
    list(allBuilds, this::build);
    List<Place> sorted = new ArrayList<>(distinct);
    sorted.sort(PlaceOrder::compare);
    out.uleb128(sorted.size());
    long offset = 0;
    for (Place place : sorted) {
      places.intern(place);
      if (place instanceof Place.InBuild at) {
        out.uleb128(builds.intern(at.build()) + 1L).sleb128(at.offset() - offset);
        offset = at.offset();
      } else if (place instanceof Place.Named(NamedPlace code)) {
        out.uleb128(0).uleb128(code.offset());
        file(code.file());
        text(code.whyUnnamed());
        list(code.names(), this::frame);
      }
    }
  }

  private void build(BuildKey build) {
    FileIdentity identity = build.identity();
    text(identity == null ? null : identity.hex());
    flag(identity != null && identity.kind() == FileIdentity.Kind.FINGERPRINT);
    text(build.name());
  }

  private void file(CodeFile file) {
    text(file.path());
    text(file.buildId());
    constant(file.kind());
  }

  private void frame(SourceFrame frame) {
    text(frame.function());
    text(frame.file());
    out.sleb128(frame.line()).sleb128(frame.startLine());
    out.u8((frame.inlined() ? INLINED : 0) | (frame.interpreted() ? INTERPRETED : 0));
  }

  private void part(Part part) {
    facts(part.facts);
    map(part.wholeNames, this::text, this::few);
    map(part.builds, build -> out.uleb128(builds.intern(build)), this::buildCounts);
    List<ThreadLabel> sorted = new ArrayList<>(part.threads.values());
    sorted.sort(PlaceOrder.THREADS);
    list(sorted, this::thread);
    int[] threadRanks = new int[sorted.size()];
    for (int rank = 0; rank < threadRanks.length; rank++) {
      threadRanks[part.threads.intern(sorted.get(rank))] = rank;
    }
    int[] placeRanks = part.places.values().stream().mapToInt(places::intern).toArray();
    map(part.events, this::eventKey, counts -> event(counts, threadRanks, placeRanks));
  }

  private void facts(Facts facts) {
    out.uleb128(facts.firstStart).uleb128(facts.lastStart).uleb128(facts.end);
    for (Facts.Total total : Facts.Total.values()) {
      out.uleb128(facts.get(total));
    }
    few(facts.hosts);
    few(facts.pgoEvents);
    map(facts.about, this::text, this::few);
    map(facts.programs, this::file, out::uleb128);
  }

  private void thread(ThreadLabel thread) {
    out.sleb128(thread.pid()).sleb128(thread.tid());
    text(thread.command());
    text(thread.name());
    text(thread.pool());
    text(thread.cgroup());
  }

  private void eventKey(EventKey key) {
    text(key.name());
    text(key.unit());
    flag(key.isSecond());
  }

  private void event(EventCounts counts, int[] threadRanks, int[] placeRanks) {
    out.uleb128(counts.sources).uleb128(counts.rank).uleb128(counts.leads);
    flag(counts.hasNamesake);
    few(counts.rates);
    few(counts.fields);
    stacks(counts, threadRanks, placeRanks);
    PairCounts hits = new PairCounts();
    counts.hits.forEach((place, what, count) -> hits.add(placeRanks[(int) place], what, count));
    pairs(hits.sorted(), false);
    for (PairCounts byPlace : List.of(counts.branches, counts.runs)) {
      PairCounts ranked = new PairCounts();
      EventCounts.addPairs(byPlace, place -> placeRanks[place], ranked);
      pairs(ranked.sorted(), true);
    }
  }

  /** Each from its thread and root to its leaf, as far as it differs from the one before. */
  private void stacks(EventCounts counts, int[] threadRanks, int[] placeRanks) {
    StackTable stacks = counts.stacks;
    int[][] rows = new int[stacks.size()][];
    for (int stack = 0; stack < rows.length; stack++) {
      int[] row = new int[stacks.length(stack)];
      row[0] = threadRanks[stacks.element(stack, 0)];
      for (int i = 1; i < row.length; i++) {
        row[i] = placeRanks[stacks.element(stack, row.length - i)];
      }
      rows[stack] = row;
    }
    int[] order =
        IndirectSort.mergesort(0, rows.length, (a, b) -> Arrays.compare(rows[a], rows[b]));
    out.uleb128(rows.length);
    int[] before = {};
    for (int stack : order) {
      int[] row = rows[stack];
      int shared = Math.min(MOST_SHARED, Arrays.mismatch(before, row));
      out.u8(shared).uleb128(row.length - shared);
      for (int i = shared; i < row.length; i++) {
        out.uleb128(row[i]);
      }
      before = row;
    }
    for (LongArrayList column : List.of(counts.samples, counts.weights)) {
      for (int stack : order) {
        out.uleb128(column.get(stack));
      }
    }
  }

  private void buildCounts(BuildCounts counts) {
    few(counts.paths);
    out.uleb128(counts.branchSamples);
    for (PairCounts table : counts.tables()) {
      pairs(table.sorted(), counts.isOfTwoAddresses(table));
    }
    for (BuildCounts.Chained chained : counts.chained()) {
      out.uleb128(chained.unwalked);
      contexts(chained.contexts);
    }
  }

  private void contexts(ContextCounts counts) {
    SortedMap<long[], List<List<PairCounts.Entry>>> sorted = new TreeMap<>(Arrays::compare);
    counts.forEach((context, ranges, branches) ->
        sorted.put(
            counts.calls(context, Integer.MAX_VALUE),
            List.of(ranges.stream().sorted().toList(), branches.stream().sorted().toList())));
    out.uleb128(sorted.size());
    long[] before = {};
    for (var context : sorted.entrySet()) {
      long[] calls = context.getKey();
      int shared = Math.max(0, Arrays.mismatch(before, calls));
      out.uleb128(shared).uleb128(calls.length - shared);
      for (int i = shared; i < calls.length; i++) {
        out.uleb128(calls[i]);
      }
      context.getValue().forEach(entries -> pairs(entries, true));
      before = calls;
    }
  }

  /** Where the second of a pair mostly lies {@code nearFirst}, their distance is the shorter. */
  private void pairs(List<PairCounts.Entry> sorted, boolean nearFirst) {
    out.uleb128(sorted.size());
    long before = 0;
    for (PairCounts.Entry pair : sorted) {
      out.uleb128(pair.first() - before);
      out.sleb128(pair.second() - (nearFirst ? pair.first() : 0)).uleb128(pair.count());
      before = pair.first();
    }
  }

  private void few(Few few) {
    list(few.texts(), this::text);
    flag(few.hasMore());
  }

  private <K, V> void map(SortedMap<K, V> map, Consumer<K> key, Consumer<V> value) {
    out.uleb128(map.size());
    for (Map.Entry<K, V> entry : map.entrySet()) {
      key.accept(entry.getKey());
      value.accept(entry.getValue());
    }
  }

  private <T> void list(Collection<T> items, Consumer<T> item) {
    out.uleb128(items.size());
    items.forEach(item);
  }

  /** By name, so that the order of an enum is no part of the format. */
  private void constant(Enum<?> constant) {
    text(constant.name());
  }

  private void flag(boolean value) {
    out.u8(value ? 1 : 0);
  }

  private void text(@Nullable String text) {
    int number = text == null ? NO_TEXT : texts.getOrDefault(text, NEW_TEXT);
    out.uleb128(number);
    if (text != null && number == NEW_TEXT) {
      texts.put(text, FIRST_TEXT + texts.size());
      byte[] bytes = text.getBytes(UTF_8);
      out.uleb128(bytes.length).bytes(bytes);
    }
  }
}

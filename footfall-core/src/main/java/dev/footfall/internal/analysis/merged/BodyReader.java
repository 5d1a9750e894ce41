package dev.footfall.internal.analysis.merged;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongHashSet;
import dev.footfall.internal.analysis.naming.NamedPlace;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.branches.ContextCounts;
import dev.footfall.internal.model.stacks.StackLimits;
import dev.footfall.internal.symbols.FileIdentity;
import dev.footfall.internal.tables.PairCounts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what {@link BodyWriter} wrote. */
final class BodyReader {
  // The bytes that these take when they are empty. They take far more in memory.
  private static final int LEAST_BUILD_SIZE = 24;
  private static final int LEAST_EVENT_SIZE = 15;

  /** A table is sized for at most this many pairs before they have been read. */
  private static final int MOST_RESERVED = 1 << 16;

  private static final Pattern HEX = Pattern.compile("[0-9a-f]{2,256}");

  private final Cursor in;
  private final List<String> texts = new ArrayList<>();
  private final List<BuildKey> builds = new ArrayList<>();
  private final List<Place> places = new ArrayList<>();
  private final Grain grain;
  private final List<Part> parts = new ArrayList<>();

  /** Reads as far as the ids of the sources. */
  BodyReader(Bytes body) {
    in = body.cursor(0).readingAhead();
    grain = constant(Grain.values());
    LongHashSet seen = new LongHashSet();
    for (int left = below(Merge.MOST_PARTS + 1, "parts"); left > 0; left--) {
      Part part = new Part();
      part.isGeneral = grain != Grain.SOURCE;
      for (int ids = in.count(in.uleb128(), Long.BYTES); ids > 0; ids--) {
        long id = in.u64();
        require(seen.add(id), "a source is listed twice");
        part.ids.add(id);
      }
      int count = part.ids.size();
      require(count == 1 || (count > 1 && part.isGeneral), "a part has a wrong number of sources");
      parts.add(part);
    }
  }

  MergeFile.Sources sources() {
    LongArrayList ids = new LongArrayList();
    parts.forEach(part -> ids.addAll(part.ids));
    return new MergeFile.Sources(grain, ids);
  }

  Merge read() {
    repeat(() -> builds.add(build()));
    places();
    parts.forEach(this::part);
    require(!in.hasRemaining(), "bytes follow the last part");
    return new Merge(grain, parts);
  }

  private BuildKey build() {
    String hex = textOrNull();
    require(hex == null || HEX.matcher(hex).matches(), "a binary's identity is not hexadecimal");
    FileIdentity.Kind kind = flag() ? FileIdentity.Kind.FINGERPRINT : FileIdentity.Kind.BUILD_ID;
    // Interned, since every place that is added to a sum compares it.
    return new BuildKey(hex == null ? null : new FileIdentity(kind, hex.intern()), text());
  }

  private void places() {
    long offset = 0;
    for (int left = count(); left > 0; left--) {
      int build = below(builds.size() + 1, "binary");
      if (build > 0) {
        offset += in.sleb128();
        places.add(new Place.InBuild(builds.get(build - 1), offset));
        continue;
      }
      long ownOffset = in.uleb128();
      CodeFile file = file();
      String whyUnnamed = text();
      SourceFrame[] names = new SourceFrame[below(StackLimits.MOST_FRAMES + 1, "inlined frames")];
      Arrays.setAll(names, _ -> frame());
      places.add(new Place.Named(new NamedPlace(file, ownOffset, List.of(names), whyUnnamed)));
    }
  }

  private CodeFile file() {
    return new CodeFile(text(), textOrNull(), constant(CodeKind.values()));
  }

  private SourceFrame frame() {
    String function = text();
    String file = textOrNull();
    int line = (int) in.sleb128();
    int startLine = (int) in.sleb128();
    int flags = in.u8();
    boolean inlined = (flags & BodyWriter.INLINED) != 0;
    boolean interpreted = (flags & BodyWriter.INTERPRETED) != 0;
    return new SourceFrame(function, file, line, inlined, startLine, interpreted);
  }

  private void part(Part part) {
    facts(part.facts);
    repeat(() -> few(part.kernelNamesOf(text())));
    for (int left = in.count(in.uleb128(), LEAST_BUILD_SIZE); left > 0; left--) {
      buildCounts(part.build(builds.get(below(builds.size(), "binary"))));
    }
    int[] threads = new int[count()];
    Arrays.setAll(threads, _ -> part.threads.intern(thread()));
    int[] numbers = new int[places.size()]; // of each in this part, plus one
    IntUnaryOperator own =
        place -> {
          if (numbers[place] == 0) {
            require(
                !(places.get(place) instanceof Place.InBuild at)
                    || part.builds.containsKey(at.build()),
                "a place is in a binary that its part lacks");
            numbers[place] = part.places.intern(places.get(place)) + 1;
          }
          return numbers[place] - 1;
        };
    for (int left = in.count(in.uleb128(), LEAST_EVENT_SIZE); left > 0; left--) {
      event(part.event(new EventKey(text(), text(), flag())), threads, own);
    }
  }

  private void facts(Facts facts) {
    facts.firstStart = amount();
    facts.lastStart = amount();
    facts.end = amount();
    for (Facts.Total total : Facts.Total.values()) {
      facts.add(total, amount());
    }
    few(facts.hosts);
    few(facts.pgoEvents);
    repeat(() -> few(facts.about(text())));
    repeat(() -> facts.programs.put(file(), amount()));
  }

  private ThreadLabel thread() {
    return new ThreadLabel(
        (int) in.sleb128(), (int) in.sleb128(), text(), text(), textOrNull(), text());
  }

  private void event(EventCounts counts, int[] threads, IntUnaryOperator own) {
    counts.sources = amount();
    counts.rank = amount();
    counts.leads = amount();
    counts.hasNamesake = flag();
    few(counts.rates);
    few(counts.fields);
    stacks(counts, threads, own);
    pairs(
        countFor(counts.hits),
        false,
        (place, what, count) -> {
          require(what == EventCounts.SAMPLES || what == EventCounts.WEIGHT, "a hit has no kind");
          counts.hits.add(own.applyAsInt(place(place)), what, count);
        });
    for (PairCounts table : List.of(counts.branches, counts.runs)) {
      pairs(
          countFor(table),
          true,
          (from, to, count) ->
              table.add(own.applyAsInt(place(from)), own.applyAsInt(place(to)), count));
    }
  }

  private void stacks(EventCounts counts, int[] threads, IntUnaryOperator own) {
    require(counts.stacks.size() == 0, "an event is listed twice");
    IntArrayList row = new IntArrayList();
    int[] stack = {};
    int stacks = count();
    for (int number = 0; number < stacks; number++) {
      row.resize(below(Math.min(row.size(), BodyWriter.MOST_SHARED) + 1, "shared frames"));
      for (int left = count(); left > 0; left--) {
        row.add(
            row.isEmpty()
                ? threads[below(threads.length, "thread")]
                : own.applyAsInt(place(in.uleb128())));
      }
      int length = row.size();
      require(length > 1, "a stack has no frame");
      stack = stack.length < length ? new int[2 * length] : stack;
      stack[0] = row.get(0);
      for (int i = 1; i < length; i++) {
        stack[i] = row.buffer[length - i];
      }
      counts.add(stack, length, 0, 0);
      require(counts.stacks.size() > number, "a stack is listed twice");
    }
    for (LongArrayList column : List.of(counts.samples, counts.weights)) {
      for (int number = 0; number < stacks; number++) {
        column.set(number, amount());
      }
    }
  }

  private void buildCounts(BuildCounts counts) {
    few(counts.paths);
    require(!counts.paths.texts().isEmpty(), "a binary has no path");
    counts.branchSamples = amount();
    for (PairCounts table : counts.tables()) {
      pairs(countFor(table), counts.isOfTwoAddresses(table), table::add);
    }
    for (BuildCounts.Chained chained : counts.chained()) {
      chained.unwalked = amount();
      contexts(chained.contexts);
    }
  }

  private void contexts(ContextCounts counts) {
    IntArrayList path = IntArrayList.from(ContextCounts.ROOT);
    for (int left = count(); left > 0; left--) {
      path.resize(1 + below(path.size(), "shared calls"));
      repeat(() -> path.add(counts.enter(path.get(path.size() - 1), in.uleb128())));
      int context = path.get(path.size() - 1);
      pairs(count(), true, (first, last, count) -> counts.addRange(context, first, last, count));
      pairs(count(), true, (from, to, count) -> counts.addBranch(context, from, to, count));
    }
  }

  private int countFor(PairCounts table) {
    int count = count();
    table.reserve(Math.min(count, MOST_RESERVED));
    return count;
  }

  private void pairs(int count, boolean nearFirst, PairCounts.Visitor visitor) {
    long first = 0;
    for (int left = count; left > 0; left--) {
      first += in.uleb128();
      visitor.visit(first, in.sleb128() + (nearFirst ? first : 0), amount());
    }
  }

  private void few(Few few) {
    repeat(() -> few.add(text()));
    few.hasMore |= flag();
  }

  private int place(long number) {
    if (number < 0 || number >= places.size()) {
      throw in.malformed("there is no place " + Long.toUnsignedString(number));
    }
    return (int) number;
  }

  private <E extends Enum<E>> E constant(E[] all) {
    String name = text();
    for (E constant : all) {
      if (constant.name().equals(name)) {
        return constant;
      }
    }
    throw in.malformed("a kind is unknown");
  }

  private String text() {
    String text = textOrNull();
    if (text == null) {
      throw in.malformed("a name is missing");
    }
    return text;
  }

  private @Nullable String textOrNull() {
    int number = below(BodyWriter.FIRST_TEXT + texts.size(), "text");
    if (number == BodyWriter.NEW_TEXT) {
      Bytes bytes = in.slice(count());
      texts.add(bytes.string(0, bytes.size()));
      return texts.getLast();
    }
    return number == BodyWriter.NO_TEXT ? null : texts.get(number - BodyWriter.FIRST_TEXT);
  }

  private void repeat(Runnable item) {
    for (int left = count(); left > 0; left--) {
      item.run();
    }
  }

  private int count() {
    return in.count(in.uleb128(), 1);
  }

  private int below(int bound, String what) {
    long number = in.uleb128();
    if (number < 0 || number >= bound) {
      throw in.malformed(Long.toUnsignedString(number) + " is too large for the number of " + what);
    }
    return (int) number;
  }

  private long amount() {
    long amount = in.uleb128();
    require(amount >= 0, "a count takes more than 63 bits");
    return amount;
  }

  private boolean flag() {
    return in.u8() != 0;
  }

  private void require(boolean condition, String problem) {
    if (!condition) {
      throw in.malformed(problem);
    }
  }
}

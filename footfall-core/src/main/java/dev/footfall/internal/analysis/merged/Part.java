package dev.footfall.internal.analysis.merged;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.analysis.naming.NamedPlace;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.tables.Interner;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The counts of one source, or the sum of several that can no longer be told apart. */
public final class Part {
  /** The process id in the name of a JIT dump, a perf map or a JIT's memory. */
  private static final Pattern PROCESS =
      Pattern.compile("(?<=\\b(?:jit-|jitted-|perf-|tid |process ))[0-9]+");

  private static final int MOST_KERNEL_NAMES = 4;

  /** Of its sources, in no order. */
  final LongArrayList ids = new LongArrayList();

  public final Facts facts = new Facts();
  public final Interner<Place> places = new Interner<>();
  public final Interner<ThreadLabel> threads = new Interner<>();
  public final SortedMap<EventKey, EventCounts> events = new TreeMap<>();

  /** It has every build that a place is in. */
  public final SortedMap<BuildKey, BuildCounts> builds = new TreeMap<>();

  /** The names of threads that are known not to be cut, each with the kernel's names for them. */
  public final SortedMap<String, Few> wholeNames = new TreeMap<>();

  /** Whether it has let go of what differs from process to process. */
  boolean isGeneral;

  Part() {}

  /** An empty part for one source. */
  public Part(long id) {
    ids.add(id);
  }

  public int sourceCount() {
    return ids.size();
  }

  public EventCounts event(EventKey key) {
    return events.computeIfAbsent(key, _ -> new EventCounts());
  }

  public BuildCounts build(BuildKey build) {
    return builds.computeIfAbsent(build, _ -> new BuildCounts());
  }

  public Few kernelNamesOf(String wholeName) {
    return wholeNames.computeIfAbsent(wholeName, _ -> new Few(MOST_KERNEL_NAMES));
  }

  /**
   * The sum, without the ids of processes and threads, which would make it grow with every source.
   * It may be built from either part, so go on with the result alone.
   */
  Part plus(Part other) {
    boolean reusesOther = other.isGeneral && (!isGeneral || other.ids.size() > ids.size());
    return reusesOther ? other.addAll(this) : general().addAll(other);
  }

  Part general() {
    return isGeneral ? this : new Part().addAll(this);
  }

  private Part addAll(Part other) {
    isGeneral = true;
    ids.addAll(other.ids);
    facts.addAll(other.facts);
    other.builds.forEach((build, counts) -> build(build).addAll(counts));
    other.wholeNames.forEach((name, ofKernel) -> kernelNamesOf(name).addAll(ofKernel));
    List<ThreadLabel> theirThreads = other.threads.values();
    int[] threadNumbers = new int[theirThreads.size()];
    Arrays.setAll(threadNumbers, i -> threads.intern(theirThreads.get(i).withoutIds()));
    List<Place> theirPlaces = other.places.values();
    Map<String, String> texts = new HashMap<>();
    int[] placeNumbers = new int[theirPlaces.size()];
    Arrays.setAll(placeNumbers, i -> places.intern(withoutProcess(theirPlaces.get(i), texts)));
    other.events.forEach((key, counts) -> event(key).addAll(counts, threadNumbers, placeNumbers));
    return this;
  }

  private static Place withoutProcess(Place place, Map<String, String> known) {
    if (!(place instanceof Place.Named(NamedPlace code)) || code.kind() != CodeKind.JIT) {
      return place;
    }
    Function<String, String> general = text -> PROCESS.matcher(text).replaceAll("*");
    return new Place.Named(
        new NamedPlace(
            new CodeFile(known.computeIfAbsent(code.path(), general), code.buildId(), code.kind()),
            code.offset(),
            code.names(),
            known.computeIfAbsent(code.whyUnnamed(), general)));
  }
}

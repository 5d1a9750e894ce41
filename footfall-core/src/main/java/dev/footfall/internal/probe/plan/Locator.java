package dev.footfall.internal.probe.plan;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.code.Catalog;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.flow.graph.Function;
import dev.footfall.internal.parallel.Lazy;
import dev.footfall.internal.probe.fetch.Point.Stage;
import dev.footfall.internal.runtime.AllocationProbe;
import dev.footfall.internal.runtime.known.Runtimes;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the place that a spec names, of whichever kind. */
final class Locator {
  private static final Pattern LINE = Pattern.compile("(.*[^:]):(\\d{1,9})");
  private static final Pattern OFFSET = Pattern.compile("(.+)\\+(0x\\p{XDigit}{1,15}|\\d{1,18})");

  /** Marked as bpftrace or perf do it, or else {@code PROVIDER:NAME}. */
  private static final Pattern USDT =
      Pattern.compile("(?:usdt:|%sdt_|%)(\\S+)|(?:sdt_)?([^:\\s]+:[^:\\s]+)");

  private static final int MAX_LISTED = 20;

  /**
   * A spec with its place found.
   *
   * @param text the place, without {@code %return}
   * @param allocations null unless the place is where a runtime shows its allocations
   * @param arguments the words after it
   */
  record Found(
      String text,
      boolean isReturn,
      @Nullable AllocationProbe allocations,
      List<Spot> spots,
      List<String> arguments) {}

  private final ProbedCode code;
  private final Scopes scopes;
  private final Instructions instructions;
  private final Lazy<FunctionFinder> names;

  Locator(ProbedCode code, Scopes scopes, Instructions instructions) {
    this.code = code;
    this.scopes = scopes;
    this.instructions = instructions;
    names = new Lazy<>(() -> new FunctionFinder(code, scopes));
  }

  /** Takes as many words for the place as name something. */
  Found find(Spec spec) {
    List<String> words = spec.words();
    for (int count = mostWordsOfPlace(words); count > 0; count--) {
      String written = String.join(" ", words.subList(0, count));
      boolean isReturn = written.endsWith(Spec.RETURN);
      String place = withoutReturn(written);
      List<String> arguments = new ArrayList<>(words.subList(count, words.size()));
      AllocationProbe allocations = Runtimes.allocationProbe(place);
      if (allocations != null) {
        Spot spot = instruction(allocations.address(code.binary, code.isa()));
        arguments.addAll(0, allocations.arguments(code.binary, code.isa()));
        return new Found(allocations.name(), isReturn, allocations, List.of(spot), arguments);
      }
      List<Spot> spots = place.isEmpty() ? List.of() : spots(place, count == 1);
      if (!spots.isEmpty()) {
        return new Found(place, isReturn, null, spots, arguments);
      }
    }
    throw notFound(withoutReturn(words.getFirst().contains("(") ? spec.text() : words.getFirst()));
  }

  /** No name goes on after {@code %return}, or has a word that starts as a fetch argument does. */
  private static int mostWordsOfPlace(List<String> words) {
    int count = 1;
    while (count < words.size()
        && !words.get(count - 1).endsWith(Spec.RETURN)
        && (words.get(count).equals(Spec.RETURN)
            || !words.get(count).matches("[%$@\\\\].*|\\w+(=|->).+"))) {
      count++;
    }
    return count;
  }

  private static String withoutReturn(String place) {
    return place.endsWith(Spec.RETURN)
        ? place.substring(0, place.length() - Spec.RETURN.length()).strip()
        : place;
  }

  private List<Spot> spots(String place, boolean isOneWord) {
    Long address = Catalog.addressIn(place);
    if (address != null) {
      return List.of(instruction(address));
    }
    Matcher line = LINE.matcher(place);
    if (line.matches() && (isOneWord || !place.contains("="))) {
      return SourceLines.find(code, scopes, line.group(1), Integer.parseInt(line.group(2)));
    }
    List<Spot> found = usdtSites(place);
    if (!found.isEmpty()) {
      return found;
    }
    Matcher offset = OFFSET.matcher(place);
    if (offset.matches()) {
      String digits = offset.group(2);
      return inside(
          offset.group(1), digits.startsWith("0x") ? Long.decode(digits) : Long.parseLong(digits));
    }
    return names.get().entries(place);
  }

  private List<Spot> inside(String name, long offset) {
    List<Spot> entries = names.get().entries(name);
    if (offset == 0 || entries.isEmpty()) {
      return entries;
    }
    List<Long> starts =
        entries.stream()
            .filter(spot -> spot.kind() == Spot.Kind.FUNCTION)
            .map(Spot::address)
            .distinct()
            .toList();
    if (starts.size() != 1) {
      throw code.failure(
          "an offset needs one function with code of its own, and "
              + name
              + " has "
              + starts.size()
              + "; give an address");
    }
    Function function = code.space.functionAt(starts.getFirst());
    if (function == null || !function.contains(starts.getFirst() + offset)) {
      throw code.failure(name + "+" + Text.hex(offset) + " is past the end of " + name);
    }
    return List.of(instruction(starts.getFirst() + offset));
  }

  private Spot instruction(long address) {
    instructions.requireStart(address);
    String label = code.describe(address);
    return code.startsFunction(address)
        ? Spot.of(address, Spot.Kind.FUNCTION, Stage.ENTRY, label, scopes.ofFunctionAt(address))
        : Spot.of(address, Spot.Kind.INSTRUCTION, Stage.BODY, label, scopes.at(address, _ -> true));
  }

  private List<Spot> usdtSites(String place) {
    Matcher usdt = USDT.matcher(place);
    List<Spot> spots = new ArrayList<>();
    for (Usdt site : usdt.matches() ? Usdt.allIn(code.binary.elf()) : List.<Usdt>of()) {
      if (site.matches(usdt.group(usdt.group(1) == null ? 2 : 1))) {
        long address = site.address();
        instructions.requireStart(address);
        spots.add(
            new Spot(
                address,
                Spot.Kind.INSTRUCTION,
                Stage.BODY,
                site.fullName(),
                address,
                scopes.at(address, _ -> true),
                site,
                null,
                Use.HIT));
      }
    }
    return spots;
  }

  private FootfallException notFound(String place) {
    if (!USDT.matcher(place).matches()) {
      Matcher offset = OFFSET.matcher(place);
      return names.get().notFound(offset.matches() ? offset.group(1) : place);
    }
    List<String> all =
        Usdt.allIn(code.binary.elf()).stream()
            .map(Usdt::fullName)
            .distinct()
            .limit(MAX_LISTED)
            .toList();
    return code.failure(
        "has no USDT probe "
            + place
            + (all.isEmpty() ? ", nor any other" : "; it has " + String.join(", ", all)));
  }
}

package dev.footfall.internal.probe.plan;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.code.Block;
import dev.footfall.internal.parallel.Lazy;
import dev.footfall.internal.probe.fetch.Argument;
import dev.footfall.internal.probe.fetch.Point.Stage;
import dev.footfall.internal.probe.plan.Entries.Leeway;
import dev.footfall.internal.probe.plan.PlanOptions.Reader;
import dev.footfall.internal.runtime.AllocationProbe;
import dev.footfall.internal.runtime.CallingConvention;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides the names and the sites of the probes for some specs. */
final class Planner {
  private static final String RETURN_SUFFIX = "__return";

  private final ProbedCode code;
  private final PlanOptions options;
  private final Scopes scopes;
  private final Instructions instructions;
  private final Entries entries;
  private final Lazy<Returns> returns;
  private final Set<String> names = new HashSet<>();
  private final List<Probe> probes = new ArrayList<>();
  private @Nullable AllocationProbe allocations;
  private boolean hasOneSpec;

  Planner(ProbedCode code, PlanOptions options) {
    this.code = code;
    this.options = options;
    scopes = new Scopes(code);
    instructions = new Instructions(code);
    entries = new Entries(code, instructions);
    returns = new Lazy<>(() -> new Returns(code, scopes, instructions));
  }

  Plan plan(List<String> texts) {
    List<Spec> specs = texts.stream().map(Spec::parse).toList();
    for (Spec spec : specs) {
      if (spec.name() != null && !names.add(spec.name())) {
        throw new FootfallException("two probes are named " + spec.name());
      }
    }
    hasOneSpec = specs.size() == 1;
    Locator locator = new Locator(code, scopes, instructions);
    specs.forEach(spec -> add(spec, locator.find(spec)));
    return new Plan(code.binary, code.isa(), List.copyOf(probes), allocations);
  }

  private void add(Spec spec, Locator.Found found) {
    List<Argument> arguments = argumentsOf(found);
    boolean isTimed =
        options.latency()
            && found.spots().stream().anyMatch(spot -> spot.kind() == Spot.Kind.FUNCTION);
    String like =
        KernelText.nameLike(found.text().replaceFirst("^usdt:", ""))
            + (found.isReturn() && !isTimed ? RETURN_SUFFIX : "");
    String name = spec.name() == null ? KernelText.claim(like, names) : spec.name();
    if (isTimed) {
      List<Spot> functions = functionsOf(found);
      List<Argument> results = arguments.stream().filter(Planner::isResult).toList();
      List<Argument> others =
          arguments.stream().filter(argument -> !results.contains(argument)).toList();
      List<Spot> starts = entriesOf(functions, others, this::leewayWhenTimed);
      addProbe(name, name, spec, Probe.Role.LATENCY_ENTRY, starts, others);
      addExits(
          KernelText.claim(name + RETURN_SUFFIX, names),
          spec,
          Probe.Role.LATENCY_EXIT,
          exitsOf(found, functions, results, starts),
          results);
    } else if (found.isReturn()) {
      List<Spot> exits = exitsOf(found, functionsOf(found), arguments, List.of());
      addExits(name, spec, Probe.Role.COUNT, exits, arguments);
    } else {
      if (options.latency()) {
        code.warn(
            found.text() + ": is no function with code of its own, so it is counted and not timed");
      }
      allocations = found.allocations() != null ? found.allocations() : allocations;
      Probe.Role role = found.allocations() != null ? Probe.Role.ALLOCATION : Probe.Role.COUNT;
      addProbe(
          name, name, spec, role, entriesOf(found.spots(), arguments, _ -> Leeway.ANY), arguments);
    }
  }

  /** A USDT probe brings its own, unless the user chooses. */
  private static List<Argument> argumentsOf(Locator.Found found) {
    List<String> words = new ArrayList<>(found.arguments());
    for (Spot spot : found.arguments().isEmpty() ? found.spots() : List.<Spot>of()) {
      while (spot.usdt() != null && words.size() < spot.usdt().operands().size()) {
        words.add("arg" + (words.size() + 1));
      }
    }
    return words.stream().map(Argument::parse).toList();
  }

  private List<Spot> functionsOf(Locator.Found found) {
    List<Spot> functions =
        distinct(found.spots().stream().filter(spot -> spot.kind() == Spot.Kind.FUNCTION).toList());
    long inlined = found.spots().stream().filter(spot -> spot.kind() == Spot.Kind.INLINED).count();
    if (functions.isEmpty()) {
      throw code.failure(
          found.text()
              + (inlined > 0
                  ? " is inlined everywhere, so it never returns"
                  : " is not the start of a function, which %return needs"));
    }
    if (inlined > 0) {
      code.warn(
          found.text()
              + ": is also inlined at "
              + Text.count(inlined, "site")
              + "; those have no return, and are left out");
    }
    return functions;
  }

  /** Where some spots' probes go, with the branches that tell the turns of loops from calls. */
  private List<Spot> entriesOf(
      List<Spot> asked, List<Argument> arguments, Function<Spot, Leeway> leeway) {
    List<Spot> settled = settled(asked, arguments);
    Set<Long> taken = new HashSet<>();
    settled.forEach(spot -> taken.add(spot.address()));
    List<Spot> spots = new ArrayList<>();
    for (Spot spot : settled) {
      List<Spot> loop = entries.withTurns(doubted(spot), options.reader() != Reader.OTHER_TOOL);
      if (!loop.stream().skip(1).allMatch(turn -> taken.add(turn.address()))) {
        loop = List.of(spot.usedAs(Use.HIT_OR_TURN));
      }
      if (loop.getFirst().use() == Use.HIT_OR_TURN) {
        code.warn(
            spot.label() + ": a loop leads back to its entry, so every turn of the loop is a hit");
      } else if (loop.size() == 1
          && spot.kind() == Spot.Kind.FUNCTION
          && options.reader() == Reader.SUMMARY) {
        // Past another spec's site, the hits would come out of order.
        boolean mayGoFar = arguments.isEmpty() && hasOneSpec;
        Spot cheap = entries.cheapened(spot, mayGoFar ? leeway.apply(spot) : Leeway.SAME_STATE);
        loop = List.of(taken.add(cheap.address()) ? cheap : spot);
      }
      spots.addAll(loop);
    }
    return distinct(spots);
  }

  private Spot doubted(Spot spot) {
    boolean isSource = spot.kind() == Spot.Kind.LINE || spot.kind() == Spot.Kind.INLINED;
    Block block = isSource ? instructions.blockAround(spot.address()) : null;
    return block != null && Unrolling.doesSeveralTurns(code, scopes, spot, block)
        ? spot.usedAs(Use.SOME_COPIES)
        : spot;
  }

  private Leeway leewayWhenTimed(Spot function) {
    if (options.kernelReturns()) {
      return Leeway.SAME_STATE;
    }
    return suitsKernelReturn(function) ? Leeway.EMPTY_FRAME : Leeway.KNOWN_FRAME;
  }

  /** It is much cheaper than a probe on a return instruction, which the kernel single-steps. */
  private boolean suitsKernelReturn(Spot function) {
    return options.reader() == Reader.SUMMARY
        && !restarts(function)
        && instructions.obstacle(function.entry()) == null
        && returns.get().safety.holdsFor(function.entry());
  }

  private boolean restarts(Spot function) {
    return entries.withTurns(function, false).getFirst().use() == Use.HIT_OR_TURN;
  }

  /**
   * Where the calls of some functions end.
   *
   * @param starts the probes on their entries, if they are timed
   */
  private List<Spot> exitsOf(
      Locator.Found found, List<Spot> functions, List<Argument> arguments, List<Spot> starts) {
    boolean wantsOnlyResult = arguments.stream().allMatch(Planner::isResult);
    Set<Long> started = new HashSet<>();
    starts.forEach(start -> started.add(start.address()));
    List<Spot> exits = new ArrayList<>();
    for (Spot function : functions) {
      if (options.kernelReturns()) {
        exits.add(kernelReturn(function));
      } else if (wantsOnlyResult && suitsKernelReturn(function)) {
        // On the same instruction as the entry's probe, it needs no trap of its own.
        Spot cheap = entries.cheapened(function, Leeway.EMPTY_FRAME);
        boolean sharesFirst = started.contains(function.address());
        exits.add((sharesFirst ? function : cheap).asKernelReturn());
      } else {
        exits.addAll(Exits.of(function, code, scopes, instructions));
      }
    }
    if (exits.isEmpty()) {
      throw code.failure(found.text() + " has no return instruction or tail call that is known");
    }
    boolean needsEnds = !starts.isEmpty() || (wantsOnlyResult && !arguments.isEmpty());
    if (!needsEnds || exits.stream().noneMatch(exit -> exit.stage() == Stage.TAIL_CALL)) {
      return exits;
    }
    if (options.reader() != Reader.OTHER_TOOL) {
      return returns.get().throughTailCalls(exits, options.reader() == Reader.RECORDING);
    }
    return starts.isEmpty()
        ? exits
        : exits.stream()
            .map(exit -> exit.stage() == Stage.TAIL_CALL ? exit.usedAs(Use.JUMP) : exit)
            .toList();
  }

  private static boolean isResult(Argument argument) {
    return argument.expression().contains("$retval");
  }

  /** An event has either the kernel's return probes or ordinary ones, so there may be two. */
  private void addExits(
      String name, Spec spec, Probe.Role role, List<Spot> exits, List<Argument> arguments) {
    String event = name;
    for (boolean isKernels : new boolean[] {false, true}) {
      List<Spot> spots =
          exits.stream()
              .filter(exit -> (exit.kind() == Spot.Kind.KERNEL_RETURN) == isKernels)
              .toList();
      if (!spots.isEmpty()) {
        addProbe(event, name, spec, role, distinct(spots), arguments);
        event = spots.size() < exits.size() && !isKernels ? KernelText.claim(name, names) : event;
      }
    }
  }

  private Spot kernelReturn(Spot function) {
    CallingConvention convention = code.conventionAt(function.address());
    if (convention != null && convention.movingStacks() != null) {
      throw code.failure(
          function.label()
              + (" is " + convention.language())
              + " code, which the kernel's return probes crash; leave out --kernel-returns");
    }
    if (instructions.obstacle(function.address()) != null) {
      throw unprobeable(function);
    }
    if (code.catchesExceptions()) {
      code.warn("an exception that passes through a kernel return probe ends the program");
    }
    Spot cheap =
        options.reader() == Reader.SUMMARY && !restarts(function)
            ? entries.cheapened(function, Leeway.SAME_STATE)
            : function;
    return cheap.asKernelReturn().usedAs(restarts(function) ? Use.HIT_OR_TURN : Use.HIT);
  }

  private List<Spot> settled(List<Spot> spots, List<Argument> arguments) {
    List<Spot> settled = new ArrayList<>();
    for (Spot asked : spots) {
      Spot spot = entries.settle(asked, arguments);
      long address = instructions.probeableFrom(spot.address());
      if (address == spot.address()) {
        settled.add(spot);
      } else if (address != -1 && spot.kind() != Spot.Kind.INSTRUCTION) {
        settled.add(spot.movedTo(address, Stage.BODY));
        code.diagnostics.note(cannotProbe(spot) + ", so the probe is at " + code.describe(address));
      } else if (spots.size() == 1) {
        throw unprobeable(spot);
      } else {
        code.warn(cannotProbe(spot) + ", so it is left out");
      }
    }
    if (settled.isEmpty()) {
      throw unprobeable(spots.getFirst());
    }
    return distinct(settled);
  }

  private FootfallException unprobeable(Spot spot) {
    return code.failure(cannotProbe(spot));
  }

  private String cannotProbe(Spot spot) {
    return code.describe(spot.address())
        + " is "
        + instructions.obstacle(spot.address())
        + ", which the kernel cannot probe";
  }

  private void addProbe(
      String name,
      String shownAs,
      Spec spec,
      Probe.Role role,
      List<Spot> spots,
      List<Argument> arguments) {
    FieldTable table = new FieldTable(code, spec, spots);
    table.addArguments(arguments);
    table.addOwn(
        role == Probe.Role.LATENCY_ENTRY || role == Probe.Role.LATENCY_EXIT,
        options.callers() && role != Probe.Role.ALLOCATION);
    List<ProbedInstruction> sites = new ArrayList<>();
    for (int i = 0; i < spots.size(); i++) {
      Spot spot = spots.get(i);
      long offset = code.binary.fileOffset(spot.address());
      sites.add(
          new ProbedInstruction(
              spot.address(),
              offset,
              semaphoreOf(spot),
              spot.label(),
              spot.entry(),
              spot.use(),
              spot.condition(),
              table.fetchesAt(i)));
    }
    probes.add(
        new Probe(
            name,
            shownAs,
            spec.text(),
            role,
            spots.getFirst().kind() == Spot.Kind.KERNEL_RETURN,
            table.fields(),
            List.copyOf(sites)));
  }

  private long semaphoreOf(Spot spot) {
    long address = spot.usdt() == null ? 0 : spot.usdt().semaphore();
    long offset = address == 0 ? 0 : code.binary.fileOffset(address);
    if (offset == -1) {
      throw code.failure(
          "the semaphore of " + spot.label() + " is not in the file, so the kernel cannot set it");
    }
    return offset;
  }

  /** The kernel takes an address once for an event. */
  private static List<Spot> distinct(List<Spot> spots) {
    Map<Long, Spot> byAddress = new TreeMap<>();
    spots.forEach(spot -> byAddress.putIfAbsent(spot.address(), spot));
    return List.copyOf(byAddress.values());
  }
}

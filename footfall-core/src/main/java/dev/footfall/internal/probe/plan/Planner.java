package dev.footfall.internal.probe.plan;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.probe.fetch.Argument;
import dev.footfall.internal.probe.fetch.Point.Stage;
import dev.footfall.internal.runtime.AllocationProbe;
import dev.footfall.internal.runtime.CallingConvention;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides the names and the sites of the probes for some specs. */
final class Planner {
  private static final String RETURN_SUFFIX = "__return";

  private final ProbedCode code;
  private final PlanOptions options;
  private final Scopes scopes;
  private final Instructions instructions;
  private final Entries entries;
  private final Set<String> names = new HashSet<>();
  private final List<Probe> probes = new ArrayList<>();
  private @Nullable AllocationProbe allocations;

  Planner(ProbedCode code, PlanOptions options) {
    this.code = code;
    this.options = options;
    scopes = new Scopes(code);
    instructions = new Instructions(code);
    entries = new Entries(code);
  }

  Plan plan(List<String> texts) {
    List<Spec> specs = texts.stream().map(Spec::parse).toList();
    for (Spec spec : specs) {
      if (spec.name() != null && !names.add(spec.name())) {
        throw new FootfallException("two probes are named " + spec.name());
      }
    }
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
      List<Argument> results =
          arguments.stream().filter(argument -> argument.expression().contains("$retval")).toList();
      List<Argument> others =
          arguments.stream().filter(argument -> !results.contains(argument)).toList();
      addProbe(name, spec, Probe.Role.LATENCY_ENTRY, settled(functions, others), others);
      addProbe(
          KernelText.claim(name + RETURN_SUFFIX, names),
          spec,
          Probe.Role.LATENCY_EXIT,
          exitsOf(found, functions),
          results);
    } else if (found.isReturn()) {
      addProbe(name, spec, Probe.Role.COUNT, exitsOf(found, functionsOf(found)), arguments);
    } else {
      if (options.latency()) {
        code.warn(
            found.text() + ": is no function with code of its own, so it is counted and not timed");
      }
      allocations = found.allocations() != null ? found.allocations() : allocations;
      Probe.Role role = found.allocations() != null ? Probe.Role.ALLOCATION : Probe.Role.COUNT;
      addProbe(name, spec, role, settled(found.spots(), arguments), arguments);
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

  private List<Spot> exitsOf(Locator.Found found, List<Spot> functions) {
    List<Spot> exits = new ArrayList<>();
    for (Spot function : functions) {
      exits.addAll(
          options.kernelReturns()
              ? List.of(kernelReturn(function))
              : Exits.of(function, code, scopes, instructions));
    }
    if (exits.isEmpty()) {
      throw code.failure(found.text() + " has no return instruction or tail call that is known");
    }
    if (options.latency() && exits.stream().anyMatch(exit -> exit.stage() == Stage.TAIL_CALL)) {
      code.diagnostics.note(
          found.text()
              + ": a call that ends in a tail call is timed up to that jump; --kernel-returns includes the callee");
    }
    return distinct(exits);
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
    if (code.binary.elf().section(".gcc_except_table") != null) {
      code.warn("an exception that passes through a kernel return probe ends the program");
    }
    return new Spot(
        function.address(),
        Spot.Kind.EXIT,
        Stage.RETURNED,
        function.label(),
        function.entry(),
        function.scopes(),
        null,
        null);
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
      String name, Spec spec, Probe.Role role, List<Spot> spots, List<Argument> arguments) {
    FieldTable table = new FieldTable(code, spec, spots);
    table.addArguments(arguments);
    table.addOwn(
        role == Probe.Role.LATENCY_ENTRY || role == Probe.Role.LATENCY_EXIT,
        options.callers() && role != Probe.Role.ALLOCATION);
    List<ProbedInstruction> sites = new ArrayList<>();
    for (int i = 0; i < spots.size(); i++) {
      Spot spot = spots.get(i);
      boolean restarts = entries.restarts(spot);
      if (restarts) {
        code.warn(
            spot.label() + ": a loop leads back to its entry, so every turn of the loop is a hit");
      }
      long offset = code.binary.fileOffset(spot.address());
      sites.add(
          new ProbedInstruction(
              spot.address(),
              offset,
              semaphoreOf(spot),
              spot.label(),
              spot.entry(),
              restarts,
              spot.condition(),
              table.fetchesAt(i)));
    }
    probes.add(
        new Probe(
            name,
            spec.text(),
            role,
            spots.getFirst().stage() == Stage.RETURNED,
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
    Map<Long, Spot> byAddress = new LinkedHashMap<>();
    spots.forEach(spot -> byAddress.putIfAbsent(spot.address(), spot));
    return byAddress.values().stream().sorted(Comparator.comparingLong(Spot::address)).toList();
  }
}

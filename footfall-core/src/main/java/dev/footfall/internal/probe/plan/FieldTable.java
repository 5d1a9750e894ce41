package dev.footfall.internal.probe.plan;

import dev.footfall.FootfallException;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.probe.fetch.Argument;
import dev.footfall.internal.probe.fetch.Fetch;
import dev.footfall.internal.probe.fetch.Point;
import dev.footfall.internal.probe.fetch.Unavailable;
import dev.footfall.internal.probe.fetch.Value;
import dev.footfall.internal.probe.fetch.ValueType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The fields of one probe, and how each of its sites fetches them. */
final class FieldTable {
  private static final int MAX_ARGUMENTS = 32;
  private static final int MAX_FETCH_LENGTH = 63;
  private static final ValueType FLAG = ValueType.of(ValueType.Kind.UNSIGNED, Byte.BYTES);

  /** The largest array that the kernel fetches. */
  private static final ValueType WINDOW = Objects.requireNonNull(ValueType.parse("x64[64]"));

  /** The kernel has fields of these names in every probe event. */
  private static final List<String> RESERVED =
      List.of(
          "common_type",
          "common_flags",
          "common_preempt_count",
          "common_pid",
          "common_tgid",
          "__probe_ip",
          "__probe_ret_ip",
          "__probe_func");

  private final ProbedCode code;
  private final Spec spec;
  private final List<Spot> spots;
  private final List<Point> points = new ArrayList<>();
  private final List<Field> fields = new ArrayList<>();
  private final List<List<@Nullable Fetch>> fetches = new ArrayList<>();

  FieldTable(ProbedCode code, Spec spec, List<Spot> spots) {
    this.code = code;
    this.spec = spec;
    this.spots = spots;
    for (Spot spot : spots) {
      points.add(
          code.point(
              spot.address(),
              spot.stage(),
              spot.scopes(),
              spot.usdt() == null ? List.of() : spot.usdt().operands()));
      fetches.add(new ArrayList<>());
    }
  }

  List<Field> fields() {
    return List.copyOf(fields);
  }

  List<@Nullable Fetch> fetchesAt(int site) {
    return fetches.get(site);
  }

  void addArguments(List<Argument> arguments) {
    if (arguments.size() > MAX_ARGUMENTS) {
      throw failure("a probe takes at most " + MAX_ARGUMENTS + " arguments");
    }
    Set<String> names = new HashSet<>(RESERVED);
    for (Argument argument : arguments) {
      if (argument.isNamedByUser()
          && (Field.isOwn(argument.name()) || !names.add(argument.name()))) {
        throw failure("the name " + argument.name() + " is taken");
      }
    }
    for (Argument argument : arguments) {
      String wanted = Field.isOwn(argument.name()) ? "_" + argument.name() : argument.name();
      addArgument(argument.isNamedByUser() ? wanted : KernelText.claim(wanted, names), argument);
    }
    for (int i = 0; i < arguments.size(); i++) {
      addCompanions(i);
    }
  }

  /** Adds the fields by which footfall tells sites and calls apart. */
  void addOwn(boolean isTimed, boolean withCallers) {
    if (spots.size() > 1) {
      add(Field.SITE, ValueType.of(ValueType.Kind.UNSIGNED, Integer.BYTES), Fetch::constant);
    }
    addWord(Field.FLAGS, i -> spots.get(i).condition() == null ? null : Fetch.of("%flags"));
    if (spots.size() > 1) {
      addWord(Field.CONDITION, i -> numberOf(spots.get(i).condition()));
    }
    boolean followsJumps = has(Use.FOLLOWED_JUMP) || has(Use.RESUMPTION);
    if (followsJumps) {
      addWord(Field.RETURN_ADDRESS, i -> points.get(i).callerOutsideChain());
    }
    if (isTimed || followsJumps) {
      addWord(Field.FRAME, i -> points.get(i).frameAddress());
      addWord(Field.TASK, i -> points.get(i).task());
      addWord(Field.STACK_END, i -> points.get(i).stackEnd());
    }
    if (withCallers) {
      addWord(Field.CALLER, i -> points.get(i).callerOutsideChain());
    }
  }

  /** It is enough that an argument has a value at one site. */
  private void addArgument(String name, Argument argument) {
    List<@Nullable Fetch> found = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    ValueType type = null;
    for (Point point : points) {
      Use use = spots.get(found.size()).use();
      if (use.isMarker() || (use == Use.JUMP && has(Use.RESUMPTION))) {
        found.add(null);
        continue;
      }
      try {
        Value value = checked(argument, argument.at(point), type);
        type = value.type();
        found.add(value.fetch());
      } catch (Unavailable e) {
        found.add(null);
        problems.add(
            "at "
                + code.describe(point.address())
                + ", "
                + argument.expression()
                + " "
                + e.getMessage());
      }
    }
    boolean isUsdtsOwn = !spec.text().contains(argument.expression());
    boolean isLeftByJump = has(Use.JUMP) || has(Use.FOLLOWED_JUMP);
    if (type == null && !isUsdtsOwn && !isLeftByJump) {
      throw code.failure(problems.getFirst());
    }
    if (!problems.isEmpty()) {
      code.warn(
          problems.getFirst()
              + " (it has no value at "
              + problems.size()
              + " of "
              + Text.count(points.size(), "site")
              + ")");
    }
    add(name, type == null ? ValueType.WORD : type, found::get);
  }

  /**
   * Adds the flag for an argument that may have no value. The kernel cannot apply an index, so for
   * one it fetches the register and the start of the array, from which the value is picked later.
   */
  private void addCompanions(int argument) {
    IntFunction<@Nullable Fetch> fetchAt = site -> fetches.get(site).get(argument);
    IntFunction<Optional<Fetch.Index>> indexAt =
        site -> Optional.ofNullable(fetchAt.apply(site)).map(Fetch::index);
    addIfAny(
        Field.unknownFlag(fields.get(argument).name(), argument),
        FLAG,
        site ->
            (fetchAt.apply(site) == null && !spots.get(site).use().isMarker())
                    || indexAt.apply(site).isPresent()
                ? Fetch.constant(1)
                : null);
    addWord(
        Field.INDEX + argument,
        site -> indexAt.apply(site).map(Fetch.Index::register).orElse(null));
    addIfAny(
        Field.WINDOW + argument,
        WINDOW,
        site -> indexAt.apply(site).isEmpty() ? null : fetchAt.apply(site));
  }

  private boolean has(Use use) {
    return spots.stream().anyMatch(spot -> spot.use() == use);
  }

  private static @Nullable Fetch numberOf(@Nullable Condition condition) {
    return condition == null ? null : Fetch.constant(condition.number());
  }

  private Value checked(Argument argument, Value value, @Nullable ValueType elsewhere) {
    if (elsewhere != null && !elsewhere.equals(value.type())) {
      throw failure(
          argument.expression()
              + " differs in type between sites; give it one, as in "
              + argument.expression()
              + ":s64");
    }
    if (value.fetch().kernelSyntax().length() + 1 + value.type().kernelSyntax().length()
        > MAX_FETCH_LENGTH) {
      throw failure(argument.expression() + " follows more pointers than the kernel can");
    }
    return value;
  }

  private void addWord(String name, IntFunction<@Nullable Fetch> fetchAt) {
    addIfAny(name, ValueType.WORD, fetchAt);
  }

  /** Adds a field unless no site has a value for it. */
  private void addIfAny(String name, ValueType type, IntFunction<@Nullable Fetch> fetchAt) {
    for (int site = 0; site < spots.size(); site++) {
      if (fetchAt.apply(site) != null) {
        add(name, type, fetchAt);
        return;
      }
    }
  }

  private void add(String name, ValueType type, IntFunction<@Nullable Fetch> fetchAt) {
    fields.add(new Field(name, type));
    for (int site = 0; site < spots.size(); site++) {
      fetches.get(site).add(fetchAt.apply(site));
    }
  }

  private FootfallException failure(String problem) {
    return new FootfallException(spec.text() + ": " + problem);
  }
}

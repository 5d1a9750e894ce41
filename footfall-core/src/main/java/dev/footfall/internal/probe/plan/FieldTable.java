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
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The fields of one probe, and how each of its sites fetches them. */
final class FieldTable {
  private static final int MAX_ARGUMENTS = 32;
  private static final int MAX_FETCH_LENGTH = 63;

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
  }

  /** Adds the fields by which footfall tells sites and calls apart. */
  void addOwn(boolean isTimed, boolean withCallers) {
    if (spots.size() > 1) {
      add(Field.SITE, ValueType.of(ValueType.Kind.UNSIGNED, Integer.BYTES), Fetch::constant);
    }
    addWord(Field.FLAGS, i -> spots.get(i).condition() == null ? null : Fetch.of("%flags"));
    if (isTimed) {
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
    if (type == null && !isUsdtsOwn) {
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
    if (type != null) {
      add(name, type, found::get);
    }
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

  /** Adds a field unless no site has a value for it. */
  private void addWord(String name, IntFunction<@Nullable Fetch> fetchAt) {
    for (int site = 0; site < spots.size(); site++) {
      if (fetchAt.apply(site) != null) {
        add(name, ValueType.WORD, fetchAt);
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

package dev.footfall.internal.probe.plan;

import dev.footfall.internal.probe.fetch.Fetch;
import dev.footfall.internal.probe.fetch.ValueType;
import org.jspecify.annotations.Nullable;

/** A value that comes with each hit: an argument, or one of those that footfall itself needs. */
public record Field(String name, ValueType type) {
  private static final String OWN = "ff_";

  /** The number of the site, if there are several. */
  public static final String SITE = OWN + "site";

  /** The canonical frame address, which tells one call from another. */
  public static final String FRAME = OWN + "frame";

  /**
   * Where stacks move, a call is known by its task and its distance from the stack's end. Users see
   * this name in a probe's definition.
   */
  public static final String TASK = OWN + "goroutine";

  public static final String STACK_END = OWN + "stack";

  /** The return address, where the chain of frame pointers would skip it. */
  public static final String CALLER = OWN + "caller";

  /** The return address, by which the end of a tail call is known. */
  public static final String RETURN_ADDRESS = OWN + "return";

  static final String FLAGS = OWN + "flags";

  /** The {@link Condition#number} of a site, if there are several. */
  static final String CONDITION = OWN + "when";

  /** Before an argument's name: a flag that is set where the argument has no value. */
  public static final String UNKNOWN = OWN + "unknown_";

  /** Before an argument's number: its index register, and the memory that this selects from. */
  public static final String INDEX = OWN + "index";

  public static final String WINDOW = OWN + "window";

  private static final int MAX_NAME_LENGTH = 32;

  /** The name of an argument's {@link #UNKNOWN} flag. A long name gives way to the number. */
  public static String unknownFlag(String argument, int number) {
    String name = UNKNOWN + argument;
    return name.length() <= MAX_NAME_LENGTH ? name : UNKNOWN + (number + 1);
  }

  static boolean isOwn(String name) {
    return name.startsWith(OWN);
  }

  public boolean isArgument() {
    return !isOwn(name);
  }

  /** Every site of an event must fetch every field, so one without a value fetches a blank. */
  String definition(@Nullable Fetch fetch) {
    String blank =
        type.kind() == ValueType.Kind.STRING ? "\\\"\"" : type.elements() > 0 ? "+0(%sp)" : "\\0";
    return name + "=" + (fetch == null ? blank : fetch.kernelSyntax()) + ":" + type.kernelSyntax();
  }
}

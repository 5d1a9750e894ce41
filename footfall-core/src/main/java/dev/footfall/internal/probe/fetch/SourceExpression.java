package dev.footfall.internal.probe.fetch;

import dev.footfall.internal.dwarf.Attribute;
import dev.footfall.internal.dwarf.Die;
import dev.footfall.internal.dwarf.Tag;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows an expression such as {@code p->items[2].name} or {@code *count} from a variable. */
final class SourceExpression {
  private static final String NAME = "[\\p{L}_][\\p{L}\\d_]*+";
  private static final String STEP = "(?:->|\\.)(" + NAME + ")|\\[(\\d{1,9})\\]";
  private static final Pattern WHOLE = Pattern.compile("(\\**+)(" + NAME + ")((?:" + STEP + ")*+)");
  private static final Pattern STEPS = Pattern.compile(STEP);

  private final Point point;
  private Storage storage;
  private Die type;

  /** How many dimensions of the array {@code type} have been indexed. */
  private int indexed;

  private @Nullable ValueType bitField;

  private SourceExpression(Die variable, Point point) {
    this.point = point;
    storage = LocationReader.storageOf(variable, point);
    type = typeOf(variable);
    followReference();
  }

  /** The variable that an expression starts from, or null if it is no such expression. */
  static @Nullable String variableIn(String expression) {
    Matcher whole = WHOLE.matcher(expression);
    return whole.matches() ? whole.group(2) : null;
  }

  static Value value(String expression, Die variable, @Nullable ValueType wanted, Point point) {
    SourceExpression walk = new SourceExpression(variable, point);
    for (Matcher step = STEPS.matcher(expression); step.find(); ) {
      if (step.group(1) != null) {
        walk.member(step.group(1));
      } else {
        walk.element(Long.parseLong(step.group(2)));
      }
    }
    for (int i = 0; expression.charAt(i) == '*'; i++) {
      walk.element(0);
    }
    return walk.finish(wanted);
  }

  private void member(String name) {
    if (type.tag() == Tag.POINTER_TYPE) {
      element(0);
    }
    List<Types.Member> members = Types.members(type);
    for (Types.Member member : members) {
      if (member.name().equals(name)) {
        type = typeOf(member.die());
        if (member.die().has(Attribute.BIT_SIZE)) {
          enterBitField(member);
        } else {
          storage = storage.part(member.offset(), Types.size(type));
          followReference();
        }
        return;
      }
    }
    throw new Unavailable("has no member " + name + listed("; there are ", members));
  }

  private void enterBitField(Types.Member member) {
    ValueType container = Types.scalar(type);
    long bits = member.die().number(Attribute.BIT_SIZE, 0);
    int width = container == null ? 0 : container.bits();
    // DWARF before version 4 counts from the container's most significant bit.
    long first =
        member
            .die()
            .number(
                Attribute.DATA_BIT_OFFSET,
                width - bits - member.die().number(Attribute.BIT_OFFSET, 0));
    if (container == null || first < 0 || bits <= 0 || bits > width - first % width) {
      throw new Unavailable("is a bit field that the kernel cannot fetch");
    }
    int size = width / Byte.SIZE;
    storage = storage.part(member.offset() + first / width * size, size);
    bitField = ValueType.bitField(container.kind(), (int) bits, (int) (first % width), width);
  }

  private void element(long index) {
    if (type.tag() != Tag.POINTER_TYPE && type.tag() != Tag.ARRAY_TYPE) {
      throw new Unavailable("indexes what is no pointer or array");
    }
    Die element = typeOf(type);
    long stride = Types.size(element);
    if (type.tag() == Tag.POINTER_TYPE) {
      storage = new Storage.InMemory(storage.number().plus(index * stride));
      type = element;
      return;
    }
    List<Long> lengths = Types.lengths(type);
    for (int inner = ++indexed; inner < lengths.size(); inner++) {
      stride *= lengths.get(inner);
    }
    storage = storage.part(index * stride, stride);
    if (indexed >= lengths.size()) {
      type = element;
      indexed = 0;
    }
  }

  private void followReference() {
    if (Types.isReference(type)) {
      storage = new Storage.InMemory(storage.number());
      type = typeOf(type);
    }
  }

  private Value finish(@Nullable ValueType wanted) {
    if (bitField != null) {
      return new Value(storage.number(), bitField);
    }
    ValueType natural = Types.isText(type) ? ValueType.STRING : Types.scalar(type);
    ValueType chosen = wanted == null ? natural : wanted;
    if (chosen == null) {
      throw new Unavailable(
          type.tag() == Tag.ARRAY_TYPE
              ? "is an array; fetch an element, or give it a type such as :u8[16]"
              : "is no number, pointer or string"
                  + listed("; fetch one of its members: ", Types.members(type)));
    }
    boolean liesThere = chosen.isReadInPlace() && type.tag() != Tag.POINTER_TYPE;
    return liesThere && storage instanceof Storage.InMemory(Fetch address)
        ? Value.convert(address, chosen)
        : Value.convert(storage.number(), chosen);
  }

  private Die typeOf(Die typed) {
    Die found = Types.of(typed);
    if (found == null) {
      throw new Unavailable("is void, or has a type that the debug information does not hold");
    }
    return Types.complete(found, point.binary().dwarf());
  }

  private static String listed(String introduction, List<Types.Member> members) {
    return members.isEmpty()
        ? ""
        : introduction + String.join(", ", members.stream().map(Types.Member::name).toList());
  }
}

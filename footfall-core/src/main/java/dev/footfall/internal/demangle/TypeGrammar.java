package dev.footfall.internal.demangle;

import static dev.footfall.internal.demangle.Node.phrase;
import static dev.footfall.internal.demangle.Node.text;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** C++ types. */
final class TypeGrammar {
  private final ItaniumParser parser;
  private final MangledText in;

  TypeGrammar(ItaniumParser parser, MangledText in) {
    this.parser = parser;
    this.in = in;
  }

  Node type() {
    String builtin = BuiltinTypes.read(in);
    if (builtin != null) {
      return text(builtin);
    }
    parser.budget.enter();
    Node type =
        in.peek() == 'S' && in.peek(1) != 't'
            ? substituted()
            : parser.substitutions.remember(composite());
    parser.budget.leave();
    return type;
  }

  /** The types before the next {@code E}, which is consumed. */
  Node typesUntilEnd() {
    List<Node> types = new ArrayList<>();
    while (!in.accept('E')) {
      types.add(type());
    }
    return new Node.Items(types);
  }

  private Node substituted() {
    Node earlier = parser.names.substitution();
    if (earlier instanceof Node.ModuleName) {
      return parser.substitutions.remember(parser.names.unscoped(null, null, earlier));
    }
    return parser.templates.argumentsFollow()
        ? parser.substitutions.remember(parser.names.withArguments(earlier, null))
        : earlier;
  }

  private Node composite() {
    if (atFunction()) {
      return function("");
    }
    int start = in.position();
    return switch (in.next()) {
      case 'P' -> new Node.Pointer(type());
      case 'R' -> new Node.Reference(type(), false);
      case 'O' -> new Node.Reference(type(), true);
      case 'M' -> new Node.MemberPointer(type(), type());
      case 'C' -> phrase("% complex", type());
      case 'G' -> phrase("% imaginary", type());
      case 'A' -> array();
      case 'u' -> vendorType();
      default -> {
        in.seek(start);
        yield switch (in.peek()) {
          case 'r', 'V', 'K', 'U' -> qualified();
          case 'D' -> in.sees('D', "tT") ? decltype() : extended();
          case 'T' -> in.sees('T', "sue") ? elaborated() : templateParameter();
          default -> parser.names.name(null);
        };
      }
    };
  }

  /** Any of const, volatile and restrict, each after a space. */
  String qualifiers() {
    String restrict = in.accept('r') ? " restrict" : "";
    String volatility = in.accept('V') ? " volatile" : "";
    return (in.accept('K') ? " const" : "").concat(volatility).concat(restrict);
  }

  /** All the qualifiers of a type make one substitution together. */
  private Node qualified() {
    if (in.accept('U')) {
      parser.budget.enter();
      Node qualifier = text(in.identifier());
      Node arguments = in.peek() == 'I' ? parser.templates.arguments(false) : Node.NOTHING;
      Node type = phrase("% %%", qualified(), qualifier, arguments);
      parser.budget.leave();
      return type;
    }
    String qualifiers = qualifiers();
    if (qualifiers.isEmpty()) {
      return type();
    }
    return atFunction() ? function(qualifiers) : new Node.Qualified(type(), qualifiers);
  }

  private boolean atFunction() {
    return in.peek() == 'F' || in.sees('D', "oOwx");
  }

  private Node function(String qualifiers) {
    Node exceptions = exceptionSpecification();
    in.accept("Dx");
    in.expect('F');
    in.accept('Y');
    Node result = type();
    List<Node> parameters = new ArrayList<>();
    String reference;
    while ((reference = functionEnd()) == null) {
      if (!in.accept('v')) {
        parameters.add(type());
      }
    }
    return new Node.FunctionType(
        result,
        phrase("(%)", new Node.Items(parameters)),
        phrase("%%%", text(qualifiers), text(reference), exceptions));
  }

  /** The ref-qualifier, perhaps empty, if the parameters end here. */
  private @Nullable String functionEnd() {
    return in.accept('E') ? "" : in.accept("RE") ? " &" : in.accept("OE") ? " &&" : null;
  }

  private Node exceptionSpecification() {
    if (in.accept("DO")) {
      return phrase(" noexcept(%)", parser.expressions.expressionBefore('E'));
    }
    if (in.accept("Dw")) {
      return phrase(" throw(%)", typesUntilEnd());
    }
    return in.accept("Do") ? text(" noexcept") : Node.NOTHING;
  }

  private Node array() {
    Node length = dimension();
    return new Node.ArrayType(type(), length);
  }

  private Node dimension() {
    return MangledText.isDigit(in.peek()) || in.peek() == '_'
        ? parser.names.ordinal()
        : parser.expressions.expressionBefore('_');
  }

  private Node vendorType() {
    Node name = text(in.identifier());
    return in.accept('I') ? phrase("%(%)", name, typesUntilEnd()) : name;
  }

  Node decltype() {
    Undecodable.unless(in.accept("Dt") || in.accept("DT"));
    return phrase("decltype(%)", parser.expressions.expressionBefore('E'));
  }

  private Node extended() {
    return switch (in.take(2)) {
      case "Dp" -> new Node.Expansion(type());
      case "Dk" -> phrase("% auto", parser.names.name(null));
      case "DK" -> phrase("% decltype(auto)", parser.names.name(null));
      case "DB" -> phrase("_BitInt(%)", dimension());
      case "DU" -> phrase("unsigned _BitInt(%)", dimension());
      case "Dv" -> {
        Node length = dimension();
        yield phrase("% vector[%]", in.accept('p') ? text("pixel") : type(), length);
      }
      default -> throw new Undecodable();
    };
  }

  private Node elaborated() {
    String pattern =
        switch (in.take(2)) {
          case "Ts" -> "struct %";
          case "Tu" -> "union %";
          default -> "enum %";
        };
    return phrase(pattern, parser.names.name(null));
  }

  private Node templateParameter() {
    Node parameter = parser.templates.parameter();
    return parser.templates.argumentsFollow()
        ? parser.names.withArguments(parser.substitutions.remember(parameter), null)
        : parameter;
  }
}

package render

import (
	"bytes"
	"reflect"
	"slices"
	"text/template/parse"
)

// A program writes part of a template. Root is the template's own data, its $.
type program func(out *bytes.Buffer, dot, root reflect.Value)

// A compiler supports text, if, with, range over a list, template, and actions that
// print a [value]. It supports no variable except $, and no template may call itself.
type compiler struct {
	*Set
	root        reflect.Type
	unsupported bool // the template uses something else
}

// interpretOnly leaves every template to html/template. Only tests set it, to compare the two.
var interpretOnly bool

// onUnsupported hears of each template that is left to html/template. Only tests set it.
var onUnsupported = func(string) {}

// A piece of a program writes text that never varies, and then runs what does. Either may be nil.
type piece struct {
	text []byte
	then program
}

// compile returns nil for a template that it does not support.
func (s *Set) compile(c call) program {
	t := s.library.Lookup(c.template)
	if t == nil || c.data == nil || interpretOnly {
		return nil
	}
	compiler := &compiler{Set: s, root: c.data}
	if p := compiler.list(t.Tree.Root, c.data); !compiler.unsupported {
		return p
	}
	onUnsupported(c.template)
	return nil
}

// list joins all text that follows other text, so that it takes one write.
func (c *compiler) list(list *parse.ListNode, dot reflect.Type) program {
	var pieces []piece
	for i := 0; list != nil && i < len(list.Nodes) && !c.unsupported; i++ {
		next := c.node(list.Nodes[i], dot)
		if last := len(pieces) - 1; last >= 0 && pieces[last].then == nil {
			pieces[last] = piece{slices.Concat(pieces[last].text, next.text), next.then}
		} else {
			pieces = append(pieces, next)
		}
	}
	if len(pieces) == 1 && pieces[0].text == nil && pieces[0].then != nil {
		return pieces[0].then
	}
	return func(out *bytes.Buffer, dot, root reflect.Value) {
		for i := range pieces {
			out.Write(pieces[i].text)
			if then := pieces[i].then; then != nil {
				then(out, dot, root)
			}
		}
	}
}

func (c *compiler) node(node parse.Node, dot reflect.Type) piece {
	switch node := node.(type) {
	case *parse.TextNode:
		return piece{text: node.Text}
	case *parse.ActionNode:
		return c.action(node.Pipe, dot)
	case *parse.IfNode:
		return piece{then: c.branch(&node.BranchNode, dot, false)}
	case *parse.WithNode:
		return piece{then: c.branch(&node.BranchNode, dot, true)}
	case *parse.RangeNode:
		return piece{then: c.loop(node, dot)}
	case *parse.TemplateNode:
		return c.template(node, dot)
	}
	c.unsupported = true
	return piece{}
}

func (c *compiler) branch(node *parse.BranchNode, dot reflect.Type, with bool) program {
	subject := c.pipe(node.Pipe, dot)
	inner := dot
	if with {
		inner = subject.Type
	}
	isTrue := c.truth(subject)
	then, otherwise := c.list(node.List, inner), c.list(node.ElseList, dot)
	return func(out *bytes.Buffer, dot, root reflect.Value) {
		switch v := subject.of(dot, root); {
		case !isTrue(v):
			otherwise(out, dot, root)
		case with:
			then(out, v, root)
		default:
			then(out, dot, root)
		}
	}
}

// truth returns a function that reports whether a value counts as true in an if.
func (c *compiler) truth(v value) func(reflect.Value) bool {
	switch v.Kind() {
	case reflect.Slice, reflect.Map, reflect.String:
		return func(v reflect.Value) bool { return v.Len() > 0 }
	case reflect.Bool, reflect.Int, reflect.Pointer, reflect.Func:
		return func(v reflect.Value) bool { return !v.IsZero() }
	case reflect.Struct:
		return func(reflect.Value) bool { return true }
	default:
		c.unsupported = true
		return nil
	}
}

func (c *compiler) loop(node *parse.RangeNode, dot reflect.Type) program {
	items := c.pipe(node.Pipe, dot)
	if items.Kind() != reflect.Slice && items.Kind() != reflect.Array {
		c.unsupported = true
		return nil
	}
	body, otherwise := c.list(node.List, items.Elem()), c.list(node.ElseList, dot)
	return func(out *bytes.Buffer, dot, root reflect.Value) {
		all := items.of(dot, root)
		if all.Len() == 0 {
			otherwise(out, dot, root)
		}
		for i := range all.Len() {
			body(out, all.Index(i), root)
		}
	}
}

func (c *compiler) template(node *parse.TemplateNode, dot reflect.Type) piece {
	data := constant(struct{}{})
	if node.Pipe != nil {
		data = c.pipe(node.Pipe, dot)
	}
	// For a call inside a tag or a script, html/template makes a copy that Lookup does not find.
	if c.unsupported || c.library.Lookup(node.Name) == nil {
		c.unsupported = true
		return piece{}
	}
	called := c.program(call{node.Name, data.Type})
	return c.pieceFor(data, func(out *bytes.Buffer, dot, root reflect.Value) {
		v := data.of(dot, root)
		called(out, v, v)
	})
}

// action compiles "VALUE | ESCAPER...", as html/template has left it.
func (c *compiler) action(pipe *parse.PipeNode, dot reflect.Type) piece {
	i := slices.IndexFunc(contexts, func(c *context) bool { return slices.Equal(c.escapers, escapersOf(pipe)) })
	if i < 0 || pipe.Decl != nil {
		c.unsupported = true
		return piece{}
	}
	if args := pipe.Cmds[0].Args; len(args) == 2 && args[0].String() == "include" && contexts[i] == betweenTags {
		part := c.operand(args[1], dot)
		c.unsupported = c.unsupported || part.Type != reflect.TypeFor[Part]()
		return piece{then: func(out *bytes.Buffer, dot, root reflect.Value) { must(part.of(dot, root).Interface().(Part)(out)) }}
	}
	v := c.command(pipe.Cmds[0], dot)
	return c.pieceFor(v, contexts[i].print(v))
}

// pieceFor runs a program at once if the one value that it depends on is constant.
func (c *compiler) pieceFor(v value, p program) piece {
	if !v.constant || c.unsupported {
		return piece{then: p}
	}
	var text bytes.Buffer
	p(&text, reflect.Value{}, reflect.Value{})
	return piece{text: text.Bytes()}
}

// A value is the dot, a field, a method that gives a string, a quoted string, "not VALUE", "or VALUE VALUE",
// or a function of strings. Its type is known when compiling.
type value struct {
	reflect.Type
	of       func(dot, root reflect.Value) reflect.Value
	constant bool // it needs neither
}

func constant(data any) value {
	v := reflect.ValueOf(data)
	return value{v.Type(), func(_, _ reflect.Value) reflect.Value { return v }, true}
}

func (c *compiler) unknown() value {
	c.unsupported = true
	return constant(struct{}{})
}

func (c *compiler) pipe(pipe *parse.PipeNode, dot reflect.Type) value {
	if len(pipe.Cmds) != 1 || pipe.Decl != nil {
		return c.unknown()
	}
	return c.command(pipe.Cmds[0], dot)
}

func (c *compiler) command(command *parse.CommandNode, dot reflect.Type) value {
	if len(command.Args) == 1 {
		return c.operand(command.Args[0], dot)
	}
	var args []value
	for _, arg := range command.Args[1:] {
		args = append(args, c.operand(arg, dot))
	}
	switch name := command.Args[0].String(); {
	case name == "not" && len(args) == 1:
		isTrue := c.truth(args[0])
		return value{Type: reflect.TypeFor[bool](), of: func(dot, root reflect.Value) reflect.Value {
			return reflect.ValueOf(!isTrue(args[0].of(dot, root)))
		}}
	case name == "or" && len(args) == 2 && args[0].Type == args[1].Type:
		isTrue := c.truth(args[0])
		return value{Type: args[0].Type, of: func(dot, root reflect.Value) reflect.Value {
			if first := args[0].of(dot, root); isTrue(first) {
				return first
			}
			return args[1].of(dot, root)
		}}
	case c.funcs[name] != nil:
		return c.function(reflect.ValueOf(c.funcs[name]), args)
	}
	return c.unknown()
}

func (c *compiler) operand(node parse.Node, dot reflect.Type) value {
	switch node := node.(type) {
	case *parse.StringNode:
		return constant(node.Text)
	case *parse.DotNode:
		return c.fields(dot, nil)
	case *parse.FieldNode:
		return c.fields(dot, node.Ident)
	case *parse.VariableNode:
		if node.Ident[0] == "$" {
			v := c.fields(c.root, node.Ident[1:])
			return value{Type: v.Type, of: func(_, root reflect.Value) reflect.Value { return v.of(root, root) }}
		}
	}
	return c.unknown()
}

// fields compiles a path of fields from the dot, whose type is t.
func (c *compiler) fields(t reflect.Type, names []string) value {
	if last := len(names) - 1; last >= 0 {
		if v, isMethod := c.method(c.fields(t, names[:last]), names[last]); isMethod {
			return v
		}
	}
	var path []int
	for _, name := range names {
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		if _, isMethod := reflect.PointerTo(t).MethodByName(name); isMethod || t.Kind() != reflect.Struct {
			return c.unknown()
		}
		field, ok := t.FieldByName(name)
		if !ok || !field.IsExported() {
			return c.unknown()
		}
		t, path = field.Type, append(path, field.Index...)
	}
	if t.Kind() == reflect.Interface {
		return c.unknown()
	}
	return value{Type: t, of: func(v, _ reflect.Value) reflect.Value {
		for _, i := range path {
			v = reflect.Indirect(v).Field(i)
		}
		return v
	}}
}

// method compiles a call of a value's method, if that takes nothing and gives a string.
func (c *compiler) method(of value, name string) (value, bool) {
	m, ok := of.MethodByName(name)
	if c.unsupported || !ok || m.Type.NumIn() != 1 || m.Type.NumOut() != 1 || m.Type.Out(0) != reflect.TypeFor[string]() {
		return value{}, false
	}
	return value{Type: m.Type.Out(0), of: func(dot, root reflect.Value) reflect.Value {
		return m.Func.Call([]reflect.Value{of.of(dot, root)})[0]
	}}, true
}

// function compiles a call with one or two strings, and one result.
func (c *compiler) function(f reflect.Value, args []value) value {
	for _, arg := range args {
		if arg.Type != reflect.TypeFor[string]() || len(args) > 2 || f.Type().NumOut() != 1 {
			return c.unknown()
		}
	}
	var results cache[[2]string, reflect.Value]
	isConstant := !slices.ContainsFunc(args, func(arg value) bool { return !arg.constant })
	return value{Type: f.Type().Out(0), constant: isConstant, of: func(dot, root reflect.Value) reflect.Value {
		var texts [2]string
		for i, arg := range args {
			texts[i] = arg.of(dot, root).String()
		}
		result, known := results.get(texts)
		if !known {
			result = f.Call([]reflect.Value{reflect.ValueOf(texts[0]), reflect.ValueOf(texts[1])}[:len(args)])[0]
			results.put(texts, result)
		}
		return result
	}}
}

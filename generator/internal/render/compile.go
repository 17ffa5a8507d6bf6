package render

import (
	"bytes"
	"reflect"
	"slices"
	"text/template/parse"
)

// A program writes part of a template. Root is the template's own data, its $.
type program func(out *bytes.Buffer, dot, root reflect.Value)

// A compiler supports text, if, with, range over a slice, template, and actions that
// print a [value]. It supports no variable except $, and no template may call itself.
type compiler struct {
	*Set
	root        reflect.Type
	unsupported bool // the template uses something else
}

// interpretOnly leaves every template to html/template. Only tests set it, to compare the two.
var interpretOnly bool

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
	return nil
}

func (c *compiler) list(list *parse.ListNode, dot reflect.Type) program {
	var steps []program
	for i := 0; list != nil && i < len(list.Nodes) && !c.unsupported; i++ {
		steps = append(steps, c.node(list.Nodes[i], dot))
	}
	if len(steps) == 1 {
		return steps[0]
	}
	return func(out *bytes.Buffer, dot, root reflect.Value) {
		for _, step := range steps {
			step(out, dot, root)
		}
	}
}

func (c *compiler) node(node parse.Node, dot reflect.Type) program {
	switch node := node.(type) {
	case *parse.TextNode:
		return func(out *bytes.Buffer, _, _ reflect.Value) { out.Write(node.Text) }
	case *parse.ActionNode:
		return c.action(node.Pipe, dot)
	case *parse.IfNode:
		return c.branch(&node.BranchNode, dot, false)
	case *parse.WithNode:
		return c.branch(&node.BranchNode, dot, true)
	case *parse.RangeNode:
		return c.loop(node, dot)
	case *parse.TemplateNode:
		return c.template(node, dot)
	}
	c.unsupported = true
	return nil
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
	if items.Kind() != reflect.Slice || node.ElseList != nil {
		c.unsupported = true
		return nil
	}
	body := c.list(node.List, items.Elem())
	return func(out *bytes.Buffer, dot, root reflect.Value) {
		all := items.of(dot, root)
		for i := range all.Len() {
			body(out, all.Index(i), root)
		}
	}
}

func (c *compiler) template(node *parse.TemplateNode, dot reflect.Type) program {
	data := constant(struct{}{})
	if node.Pipe != nil {
		data = c.pipe(node.Pipe, dot)
	}
	// For a call inside a tag or a script, html/template makes a copy that Lookup does not find.
	if c.unsupported || c.library.Lookup(node.Name) == nil {
		c.unsupported = true
		return nil
	}
	called := c.program(call{node.Name, data.Type})
	return func(out *bytes.Buffer, dot, root reflect.Value) {
		v := data.of(dot, root)
		called(out, v, v)
	}
}

// action compiles "VALUE | ESCAPER...", as html/template has left it.
func (c *compiler) action(pipe *parse.PipeNode, dot reflect.Type) program {
	i := slices.IndexFunc(contexts, func(c *context) bool { return slices.Equal(c.escapers, escapersOf(pipe)) })
	if i < 0 || pipe.Decl != nil {
		c.unsupported = true
		return nil
	}
	if args := pipe.Cmds[0].Args; len(args) == 2 && args[0].String() == "include" && contexts[i] == betweenTags {
		part := c.operand(args[1], dot)
		c.unsupported = c.unsupported || part.Type != reflect.TypeFor[Part]()
		return func(out *bytes.Buffer, dot, root reflect.Value) { must(part.of(dot, root).Interface().(Part)(out)) }
	}
	return contexts[i].print(c.command(pipe.Cmds[0], dot))
}

// A value is the dot, a field, a quoted string, "not VALUE", or a function of
// strings. Its type is known when compiling.
type value struct {
	reflect.Type
	of func(dot, root reflect.Value) reflect.Value
}

func constant(data any) value {
	v := reflect.ValueOf(data)
	return value{v.Type(), func(_, _ reflect.Value) reflect.Value { return v }}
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
		return value{reflect.TypeFor[bool](), func(dot, root reflect.Value) reflect.Value {
			return reflect.ValueOf(!isTrue(args[0].of(dot, root)))
		}}
	case c.funcs[name] != nil:
		return c.function(reflect.ValueOf(c.funcs[name]), args)
	}
	return c.unknown()
}

func (c *compiler) operand(node parse.Node, dot reflect.Type) value {
	itself := value{dot, func(dot, _ reflect.Value) reflect.Value { return dot }}
	switch node := node.(type) {
	case *parse.StringNode:
		return constant(node.Text)
	case *parse.DotNode:
		return c.fields(itself, nil)
	case *parse.FieldNode:
		return c.fields(itself, node.Ident)
	case *parse.VariableNode:
		if node.Ident[0] == "$" {
			return c.fields(value{c.root, func(_, root reflect.Value) reflect.Value { return root }}, node.Ident[1:])
		}
	}
	return c.unknown()
}

func (c *compiler) fields(from value, names []string) value {
	t, path := from.Type, []int(nil)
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
	return value{t, func(dot, root reflect.Value) reflect.Value {
		v := from.of(dot, root)
		for _, i := range path {
			v = reflect.Indirect(v).Field(i)
		}
		return v
	}}
}

// function compiles a call with one or two strings, and one result.
func (c *compiler) function(f reflect.Value, args []value) value {
	for _, arg := range args {
		if arg.Type != reflect.TypeFor[string]() || len(args) > 2 || f.Type().NumOut() != 1 {
			return c.unknown()
		}
	}
	var results cache[[2]string, reflect.Value]
	return value{f.Type().Out(0), func(dot, root reflect.Value) reflect.Value {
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

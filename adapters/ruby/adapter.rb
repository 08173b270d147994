# frozen_string_literal: true

# Puts `raise` at the top of a backtrace, which tells an error that code raised from the interpreter's own.
module Kernel
  alias basediff_raise raise

  def raise(*arguments, **options)
    basediff_raise(*arguments, **options)
  end
  alias fail raise
  module_function :raise, :fail
end

# The adapter for Ruby codecs. It reads the description from the environment.
module Basediff
  ACCIDENTS = [NameError, IndexError, TypeError, ZeroDivisionError, FrozenError].freeze
  PARAMETERS = { 'encode' => 'data', 'decode' => 'text', 'encode_chunks' => 'chunks', 'decode_chunks' => 'chunks' }.freeze
  REJECTS = ENV.fetch('BASEDIFF_REJECTS').split(',').freeze
  # An expression may change its own copy, as in `text.tr!('-_', '+/')`.
  EDITS_INPUT = %w[ENCODE DECODE].any? { |op| ENV.fetch("BASEDIFF_#{op}").match?(/\b(data|text)(\.\w+!|\s*<<|\[.*\]\s*=)/) }
  INPUT_TYPES = { 'encode' => ENV.fetch('BASEDIFF_DATA_AS'), 'decode' => ENV.fetch('BASEDIFF_TEXT_AS') }.freeze

  module_function

  # Runs the imports, and compiles each expression to a function.
  def load_calls
    TOPLEVEL_BINDING.eval(ENV.fetch('BASEDIFF_IMPORT'), '--import')
    PARAMETERS.filter_map do |name, parameter|
      code = ENV.fetch("BASEDIFF_#{name.upcase}")
      [name, TOPLEVEL_BINDING.eval("->(#{parameter}) { #{code}\n}", "--#{name}")] unless code.empty?
    end.to_h
  rescue ScriptError, StandardError => e
    abort "#{e.class}: #{e.message}"
  end

  def verb(error)
    misspelt = error.is_a?(NameError) && error.backtrace.first.start_with?('--encode', '--decode')
    return 'setup-error' if misspelt && !error.message.include?('nil')
    return error.class.ancestors.map(&:name).intersection(REJECTS).empty? ? 'crash' : 'reject' if REJECTS.any?

    return 'reject' if error.is_a?(TypeError) && error.backtrace.first.match?(/\A-e:.*raise'/)

    error.is_a?(StandardError) && ACCIDENTS.none? { |kind| error.is_a?(kind) } ? 'reject' : 'crash'
  end

  # Whether a second call, with other input, changes the first one's result.
  def reused?(call, argument, value)
    first = value.dup
    call.call(argument[0, 2].reverse + argument[2..].to_s)
    value != first
  rescue StandardError
    false
  end

  def answer(call, argument, again: false)
    # A copy shares its bytes until one of them changes.
    before = Array(argument).map(&:b)
    value = call.call(argument)
    return 'memory changes its input' if argument.is_a?(String) && argument.b != before[0] && !EDITS_INPUT
    return 'memory changes a result that it returned earlier' if again && reused?(call, argument, value)
    return 'reject' if !value || value.is_a?(Exception)

    value = value.pack('C*') if value.is_a?(Array) && value.all? { |n| n.is_a?(Integer) && n.between?(0, 255) }
    return "crash the result is not bytes: #{value.inspect[0, 100]}" unless value.is_a?(String)

    "ok #{value.empty? ? '-' : value.unpack1('H*')}"
  rescue ScriptError, StandardError, SystemStackError, NoMemoryError => e
    "#{verb(e)} #{e.class}: #{e.message.b[0, 300]}"
  end

  def handle(calls, operation, payload, setting)
    chunks = payload.to_s.split(',').map { |word| [word.delete('-')].pack('H*') }
    whole = calls[operation] if chunks.size == 1
    stream = calls["#{operation}_chunks"]
    return stream ? answer(stream, chunks) : 'skip' unless whole
    return 'skip' if INPUT_TYPES[operation] == 'str' && !chunks[0].force_encoding('UTF-8').valid_encoding?

    answer(whole, chunks[0], again: setting == 'again')
  end

  def serve
    replies = IO.new(3, 'wb')
    replies.sync = true
    calls = load_calls
    replies.write("basediff 1 #{ENV.fetch('BASEDIFF_OFFERS')} runtime version=#{RUBY_VERSION}\n")
    $stdin.binmode.each_line do |line|
      id, operation, payload, setting = line.split
      replies.write("#{id} #{handle(calls, operation, payload, setting).b.tr("\r\n", '  ')}\n")
    end
  end
end

Basediff.serve

//! A user's program, run among the files of ../expected.sh.

use sinter::{
    Constant, ErrorKind, Level, LinkOptions, Module, Number, Options, Place, Result, Uniform,
};

fn read(name: &str) -> Vec<u32> {
    let bytes = std::fs::read(name).expect(name);
    bytes
        .chunks(4)
        .map(|word| u32::from_le_bytes(word.try_into().unwrap()))
        .collect()
}

fn gives(name: &str, options: Options) -> Result<()> {
    assert!(
        sinter::optimize(&read("shader.frag.spv"), &options)? == read(name),
        "{name} differs"
    );
    Ok(())
}

fn main() -> Result<()> {
    gives("optimised.spv", Options::default())?;
    for constant in [Constant::Id(3), Constant::Name("kSteps".into())] {
        let specializations = vec![(constant, Number::Natural(2))];
        gives(
            "small.spv",
            Options {
                level: Level::Size,
                strip_debug: true,
                prune_unused: true,
                specializations,
                ..Default::default()
            },
        )?;
    }

    let count = Uniform::Named("count".into(), vec![Number::Integer(2)]);
    let tint = [1.0, 0.5, -0.0, 2.0f32];
    let place = Place {
        set: 1,
        binding: 2,
        ..Default::default()
    };
    for tint in [
        Uniform::Named("tint".into(), tint.map(|x| Number::Real(x.into())).to_vec()),
        Uniform::Bytes(place, tint.map(f32::to_le_bytes).concat()),
    ] {
        gives(
            "baked.spv",
            Options {
                uniforms: vec![count.clone(), tint],
                ..Default::default()
            },
        )?;
    }
    gives(
        "guarded.spv",
        Options {
            uniforms: vec![count],
            guard_uniforms: true,
            ..Default::default()
        },
    )?;

    let uniforms = vec![Uniform::Named(
        "nothing".into(),
        vec![Number::Boolean(true)],
    )];
    let missing = Options {
        uniforms,
        ..Default::default()
    };
    let error = gives("optimised.spv", missing.clone()).unwrap_err();
    assert!(error.kind == ErrorKind::InvalidOption && error.message.contains("nothing"));
    gives(
        "optimised.spv",
        Options {
            ignore_missing: true,
            ..missing
        },
    )?;
    assert_eq!(
        Module::from_bytes(b"").unwrap_err().kind,
        ErrorKind::InvalidInput
    );

    let gotos = read("gotos.spv");
    let error = sinter::optimize(&gotos, &Options::default()).unwrap_err();
    assert!(error.kind == ErrorKind::InvalidInput && error.message.contains("OpLoopMerge"));
    let options = Options {
        structurize: true,
        ..Default::default()
    };
    assert!(sinter::optimize(&gotos, &options)? == read("structured.spv"));

    let vertex = Module::from_words(&read("shader.vert.spv"))?.select_entry_point("main", 0)?;
    assert!(vertex.print()?.contains("EntryPoint Vertex"));
    let copy = std::thread::scope(|scope| scope.spawn(|| vertex.try_clone()).join()).unwrap()?;
    let stages = vec![copy, Module::from_words(&read("shader.frag.spv"))?];
    let options = LinkOptions {
        all_stages_read_all: true,
        ..Default::default()
    };
    for (stage, name) in sinter::link(stages, &options)?
        .into_iter()
        .zip(["vert", "frag"])
    {
        assert!(stage.into_words()? == read(&format!("linked/shader.{name}.spv")));
    }
    println!("the crate works, with Sinter {}", sinter::version());
    Ok(())
}

// One measurement in a process of its own: node case.js NAME DATABASE SETTINGS
const [name, database, settings] = process.argv.slice(2)
const { default: measure } = await import(`./cases/${name}.js`)
process.send(await measure(database, JSON.parse(settings)), () => process.exit(0))

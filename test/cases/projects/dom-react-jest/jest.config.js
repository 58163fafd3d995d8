module.exports = { testEnvironment: 'jsdom', testTimeout: 60000, transform: { '\\.tsx$': ['ts-jest', { diagnostics: false }] } };
